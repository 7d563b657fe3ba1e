"""Rules about what IR promises, and about undefined behaviour other than of memory."""
