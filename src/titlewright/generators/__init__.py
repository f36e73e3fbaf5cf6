"""The ways of proposing titles. `base.py` has their interface."""
