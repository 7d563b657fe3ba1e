"""Answers requests and commands. Each module adds its functions to `request.HANDLERS`.

A handler imports a feature with many modules only when it runs, so that the server starts sooner.
"""
