"""Work on labels before a validation: sheets for the raters, and trying a prompt."""
