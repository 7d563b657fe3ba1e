"""The limit on the index's memory, and updates that are cut short."""

from contextlib import suppress

from irls.text.cancellation import Cancelled, polling
from irls.workspace.configuration import DEFAULT
from irls.workspace.project import project
from irls.workspace.project.project import Project


def three_files(folder):
    paths = [folder / f"{name}.ll" for name in "abc"]
    for path in paths:
        path.write_text(f"define void @{path.stem}() {{\n  call void @used()\n  ret void\n}}")
    return paths


def test_a_full_index_names_what_it_leaves_out_and_takes_it_once_there_is_room(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(project, "MAX_INDEX_BYTES", 1)
    a, b, c = three_files(tmp_path)
    found = Project(lambda _: DEFAULT, lambda _: ())
    found.update([str(tmp_path)], (), everywhere=True)
    assert (found.index.naming("@used"), found.left_out) == ([str(a)], {str(b), str(c)})
    a.unlink()
    found.update([str(tmp_path)], (), everywhere=True)
    assert (found.index.defining("@b"), found.left_out) == ([str(b)], {str(c)})
    found.update([], (), everywhere=True)
    assert (found.index.size, found.left_out) == (0, set())


def test_a_cancelled_update_goes_on_where_it_stopped(tmp_path):
    paths, read = three_files(tmp_path), []
    found = Project(lambda _: DEFAULT, lambda snapshot: read.append(snapshot) or ())

    def poll():
        if read:
            raise Cancelled

    with suppress(Cancelled), polling(poll):
        found.update([str(tmp_path)], (), everywhere=True)
    assert len(read) == 1
    found.update([str(tmp_path)], (), everywhere=True)
    assert (len(read), found.index.naming("@used")) == (3, list(map(str, paths)))
