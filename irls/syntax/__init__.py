"""Cuts text into sections, units and statements, and parses each statement's shape."""
