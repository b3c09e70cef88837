"""Files that go out to people: sheets to fill in, and tables of scores."""
