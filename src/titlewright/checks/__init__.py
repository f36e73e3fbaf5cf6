"""What can be wrong with a title. `checker.py` has the one list of checks."""
