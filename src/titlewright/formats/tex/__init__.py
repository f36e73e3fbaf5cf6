"""LaTeX's syntax, for manuscripts and BibTeX alike."""
