"""Training models from a corpus. This is the only package that imports torch."""
