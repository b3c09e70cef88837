"""A simulated world with known truth: its study, and an endpoint that judges it."""
