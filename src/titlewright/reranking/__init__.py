"""Choosing among the titles that pass the checks."""
