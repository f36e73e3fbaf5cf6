"""Libraries of rows and columns."""
