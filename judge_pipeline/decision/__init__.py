"""What follows from the analysis: floors, the selection, hypotheses and uses."""
