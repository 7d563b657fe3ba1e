"""The records of `irls facts`."""
