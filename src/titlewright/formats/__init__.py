"""Reading manuscripts and libraries, and writing libraries back. One file per format."""

from titlewright.formats.reading import read

__all__ = ["read"]
