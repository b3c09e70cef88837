"""What the judgments show. Each function takes frames and returns the table of its name."""
