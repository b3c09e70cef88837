"""The verdict as people read it: as text, and as a page."""
