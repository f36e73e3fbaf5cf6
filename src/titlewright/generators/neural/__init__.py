"""Encoder-decoders and decoder-only models, on CTranslate2."""
