"""Finds out which language model can be trusted to score marketing copy."""
