"""The steps of a validation, and an engine that runs only those that are out of date."""
