"""Memory reports, placed in their document, as text, records and charts."""
