"""Checks the open documents in the background, and publishes the findings."""
