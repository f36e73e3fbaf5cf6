"""Models made of word counts: they need numpy and no download."""
