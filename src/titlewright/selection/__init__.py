"""Which sentences of a text a generator reads, and in what order."""
