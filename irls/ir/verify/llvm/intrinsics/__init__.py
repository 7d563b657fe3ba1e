"""Intrinsics: their signatures in each release, and the rules of particular ones."""
