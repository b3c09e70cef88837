"""Drafts that a spreadsheet would run, or turn into numbers."""

import pandas as pd

IDS = ["007", "1.10", "1.1", "123456789012345678", "-5", "=1", "2027-01-01"]
TEXTS = [
    '=HYPERLINK("http://127.0.0.1","x")',
    "-50% today",
    "'=quoted",
    "@all, +1",
    'Two\nlines "and" <script>',
    "Bell \x07 and _x0007_ and _x005F_",
    "静かなケトル 😀",
]
DRAFTS = pd.DataFrame(
    {"row_id": IDS, "text": TEXTS, "format": ["ad"] * 6 + [None], "reference": None}
)
