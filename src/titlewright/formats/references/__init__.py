"""Libraries from reference managers and catalogues."""
