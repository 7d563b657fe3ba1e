"""The commands and the report formats."""
