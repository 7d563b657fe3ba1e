"""Extracts a backward slice as a module that stands alone."""
