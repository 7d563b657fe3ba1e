"""Finds what is malformed: names while a graph is built, and the rest when a rule asks."""
