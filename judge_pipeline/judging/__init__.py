"""Asking judges. Nothing else in the package talks to a model."""
