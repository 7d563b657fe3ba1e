"""Finding your way in IR, and renaming. Spans are the document's unless a module says otherwise."""
