"""Reading manuscripts and libraries, and writing libraries back. One file for each format."""

from titlewright.formats.reading import read

__all__ = ["read"]
