"""Alias queries at places in a document."""
