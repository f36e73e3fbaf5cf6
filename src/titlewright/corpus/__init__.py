"""Corpora: folders of title-text pairs."""
