"""Teaching a generator to follow a brief: `train generator --briefs`."""
