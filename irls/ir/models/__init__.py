"""The records that describe operations. Their fields are the keys of the TOML models."""
