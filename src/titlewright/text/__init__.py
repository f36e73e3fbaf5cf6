"""Words, sentences and casing."""
