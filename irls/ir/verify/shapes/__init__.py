"""Checks the `shapes` table of a model: its equations, its relations and its maps."""
