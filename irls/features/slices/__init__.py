"""Slices, reproducers and provenance graphs, as plain data."""
