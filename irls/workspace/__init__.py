"""Documents, immutable snapshots, caches and configuration."""
