import json

import pytest
from shared_files import SHARED, needs_shared

from titlewright import InputError, read

FOLDER = SHARED / "userfiles"
MANIFEST = FOLDER / "manifest.jsonl"
ENTRIES = list(map(json.loads, MANIFEST.read_text("utf-8").splitlines())) if SHARED.is_dir() else []


@needs_shared
@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry["file"])
def test_a_real_file_reads_as_its_manifest_says(entry):
    if not entry["records_with_abstract"]:
        with pytest.raises(InputError, match=r"--text-column.*Title, Authors, Citation"):
            read(FOLDER / entry["file"])
        return
    documents = list(read(FOLDER / entry["file"]))
    with_text = [document for document in documents if document.text]
    assert (len(documents), len(with_text)) == (entry["records"], entry["records_with_abstract"])
    first = with_text[0]
    assert entry["title"] in (first.title, documents[0].title)
    assert first.text.startswith(entry["abstract_first8"])
    assert first.text.endswith(
        entry.get("abstract_last8_without_copyright", entry["abstract_last8"])
    )
    assert all(part in first.text for part in entry.get("must_contain", []))
    assert not any(part in first.text for part in entry.get("must_not_contain", []))
    assert not any(document.error for document in documents)
    assert not any("©" in document.text for document in documents)
