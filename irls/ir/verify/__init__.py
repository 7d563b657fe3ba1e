"""Finds what is malformed in a graph while it is built."""
