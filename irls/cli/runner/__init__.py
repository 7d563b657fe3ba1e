"""Runs the checks of `irls check`. It starts at `batch.outcomes`."""
