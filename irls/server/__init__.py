"""The language server. No other layer knows LSP."""
