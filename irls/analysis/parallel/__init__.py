"""Finds two iterations or threads that touch the same bytes with no order between them."""
