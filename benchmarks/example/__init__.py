"""How the shipped example's recorded runs and simulated clicks are made."""
