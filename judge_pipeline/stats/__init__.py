"""Estimates, intervals and tests on plain arrays. Knows nothing of studies or frames."""
