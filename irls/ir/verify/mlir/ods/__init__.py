"""Holds operations to the `constraints` tables of their models."""
