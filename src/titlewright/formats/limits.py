"""The sizes past which a file is refused."""

from titlewright.errors import InputError

MB = 1_000_000
#: A manuscript, zip or workbook on disk, and a library in a format that is parsed whole.
FILE_BYTES = 200 * MB
#: Standard input, or another pipe.
STREAM_BYTES = 50 * MB
#: A zip, Word or Excel file once unpacked.
UNPACKED_BYTES = 1000 * MB
#: The source of one manuscript, with all its includes and macros.
SOURCE_CHARACTERS = 10 * MB
#: One line, cell or record of a library.
RECORD_CHARACTERS = 50 * MB
ZIP_ENTRIES = 10_000
PDF_PAGES = 2000
INCLUDE_DEPTH = 16
MACRO_DEPTH = 32
EXPANSIONS = 200_000


def refuse_past(amount: int, limit: int, what: str, unit: str = "MB") -> None:
    if amount > limit:
        shown = limit // MB if unit == "MB" else limit
        raise InputError(f"{what} is past the limit of {shown:,} {unit}.")
