"""The analyses, each written once for every language and dialect."""
