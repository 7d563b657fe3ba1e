"""The text store, spans, edits and position encodings."""
