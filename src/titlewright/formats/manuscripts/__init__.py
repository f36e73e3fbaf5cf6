"""Files that hold one document."""
