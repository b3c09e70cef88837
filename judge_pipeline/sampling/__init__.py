"""Which drafts are held out, and how they are kept apart from the rest."""
