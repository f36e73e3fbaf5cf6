"""From a model's name to files that run: folders, settings, download, conversion and the cache."""
