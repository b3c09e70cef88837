"""Reads the data files that a study names into checked frames."""
