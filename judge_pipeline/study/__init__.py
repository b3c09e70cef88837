"""The study folder and its `study.yaml`."""
