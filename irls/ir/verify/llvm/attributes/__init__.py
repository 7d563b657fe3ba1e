"""Attributes: how each is written, where it may stand, and what it excludes."""
