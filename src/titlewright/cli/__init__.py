"""The command line: one file per command. Heavy libraries are imported on use."""
