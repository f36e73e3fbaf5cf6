"""Titling a library: streaming, resuming and writing back."""
