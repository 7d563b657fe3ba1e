"""Follows operations from dump to dump: their history, blame, and the cursor."""
