"""What the navigation tests share."""

from irls.features.navigation.occurrences import occurrences


def applied(snapshot, edits):
    text = snapshot.text
    for edit in sorted(edits, reverse=True):
        text = text.edited(edit)[0]
    return str(text)


def all_names(snapshot):
    """Each occurrence, with the document's position of its first character."""
    found = [
        (view.absolute(one.span).start, one)
        for view in snapshot.views()
        for one in occurrences(view, view.body)
    ]
    return sorted(found, key=lambda pair: pair[0])
