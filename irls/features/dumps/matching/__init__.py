"""Tells which operation of one version of a function is which in another."""
