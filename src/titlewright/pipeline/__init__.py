"""From a document to its titles. Start reading in `way.py`."""
