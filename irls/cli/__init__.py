"""The command line: its commands, the runner that checks files, and the report formats."""
