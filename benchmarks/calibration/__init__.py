"""Seeded simulations with a planted truth, which check the product's intervals and tests.

Each module beside the harness lists its simulations in `CASES`, and is found by that name.
"""
