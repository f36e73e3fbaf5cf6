"""Neural generators on CTranslate2: download, conversion and decoding, without torch."""
