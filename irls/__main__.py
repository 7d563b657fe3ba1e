"""Lets `python -m irls` stand for the `irls` command."""

from irls.cli.main import main

main()
