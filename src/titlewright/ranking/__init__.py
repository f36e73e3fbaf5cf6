"""From candidates to suggestions: checks, ranking and variety."""
