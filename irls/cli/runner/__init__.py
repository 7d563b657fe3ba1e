"""Checks files: from the cache, in this process, or in a pool of workers."""
