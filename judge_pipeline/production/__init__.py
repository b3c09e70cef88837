"""Life between validations: the judge in use, its scores, and the weekly queue."""
