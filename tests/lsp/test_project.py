"""The index of the workspace and linked files, through real servers."""

import shutil
from itertools import count

import pytest
from lsprotocol import types as lsp

from irls.workspace.project.project import MAX_FILE_BYTES
from tests.lsp.wire import Wire, at
from tests.support.linked import CALLER, FREES, KEEPS, LINK_ALL, forwarding

CREATED, CHANGED, DELETED = 1, 2, 3
WATCHES = {
    "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}},
    "window": {"workDoneProgress": True},
}
CALL = (5, 14)
DEFINITION = (1, 14)
FAULT = ["use-after-free"]
LEAK = ["memory-leak"]
"""What the caller gets once it is known that its callee frees nothing."""


class Workspace:
    """A new folder, which is the server's only one for a test."""

    def __init__(self, wire, folder):
        self.wire, self.folder = wire, folder
        self._open, self._versions = set(), count(1)

    def uri(self, name):
        return (self.folder / name).as_uri()

    def name(self, uri):
        return uri.removeprefix(self.folder.as_uri() + "/")

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def change_folders(self, change):
        event = {"added": [], "removed": [], change: [{"uri": self.folder.as_uri(), "name": "w"}]}
        self.wire.notify(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, {"event": event})

    def report(self, changes):
        events = [{"uri": self.uri(name), "type": kind} for name, kind in changes.items()]
        self.wire.notify(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, {"changes": events})
        self.wire.settle()

    def open(self, name, text=None):
        self._open.add(name)
        self.wire.open(self.uri(name), text or (self.folder / name).read_text())

    def edit(self, name, text):
        self.wire.replace(self.uri(name), next(self._versions), (0, 0), (999, 0), text)

    def close(self, *names):
        for name in names or list(self._open):
            self._open.remove(name)
            self.wire.close(self.uri(name))

    def symbols(self, query):
        found = self.wire.result(lsp.WORKSPACE_SYMBOL, {"query": query})
        return [(one["name"], self.name(one["location"]["uri"])) for one in found]

    def files_with(self, query):
        return [name for _, name in self.symbols(query)]

    def ask(self, method, name, place, **more):
        return self.wire.result(f"textDocument/{method}", {**at(self.uri(name), *place), **more})

    def places(self, method, name, place, declarations=False):
        found = self.ask(method, name, place, context={"includeDeclaration": declarations})
        return [(self.name(one["uri"]), one["range"]["start"]["line"]) for one in found]

    def is_list_for(self, name, message):
        is_list = message.get("method") == lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS
        return is_list and message["params"]["uri"] == self.uri(name)

    def lists(self, name):
        self.wire.settle()
        return [codes_in(one) for one in self.wire.passed if self.is_list_for(name, one)]

    def codes(self, name):
        return self.lists(name)[-1]

    def sent(self, method):
        return [one["params"] for one in self.wire.passed if one.get("method") == method]

    def messages(self):
        return [one["message"] for one in self.sent(lsp.WINDOW_SHOW_MESSAGE)]


def codes_in(message):
    return [one["code"] for one in message["params"]["diagnostics"]]


@pytest.fixture(scope="module")
def _blind_server():
    with Wire() as wire:
        wire.initialize()
        yield wire


@pytest.fixture(scope="module")
def _watching_server():
    with Wire() as wire:
        wire.initialize(WATCHES)
        wish = wire.wait(lambda one: one.get("method") == lsp.CLIENT_REGISTER_CAPABILITY)
        wire.send(id=wish["id"], result=None)
        wire.registrations = wish["params"]["registrations"]
        yield wire


def workspace(wire, folder):
    found = Workspace(wire, folder)
    yield found
    found.close()
    found.change_folders("removed")
    wire.settle()
    wire.passed.clear()
    assert wire.log() == ""


@pytest.fixture
def blind(_blind_server, tmp_path):
    """Its client watches no files."""
    for found in workspace(_blind_server, tmp_path):
        found.change_folders("added")
        yield found


@pytest.fixture
def watched(_watching_server, tmp_path):
    """It is too large for a request to wait for a look at the disk, and is not yet added."""
    for found in workspace(_watching_server, tmp_path):
        found.write({f"notes/{number}.txt": "" for number in range(1001)})
        yield found


def test_references_reach_the_files_that_mean_the_same_symbol(blind):
    blind.write(
        {
            "a.ll": CALLER,
            "b.ll": FREES,
            "deep/c.mlir": "func.func @f() {\n  call @release() : () -> ()\n  return\n}",
            "edited.ll": CALLER,
            "internal.ll": forwarding("f", "release").replace(
                "declare void @release(ptr)", "define internal void @release(ptr) { ret void }"
            ),
            "rival.ll": KEEPS,
            "words.ll": '; @release\n@s = constant [8 x i8] c"@release"',
        }
    )
    blind.open("b.ll")
    blind.open("edited.ll", "\n" + CALLER)
    uses = [("edited.ll", 6), ("a.ll", 5), ("deep/c.mlir", 1)]
    assert blind.places("references", "b.ll", DEFINITION) == uses
    everything = blind.places("references", "edited.ll", (6, 14), declarations=True)
    assert set(everything) - set(uses) == {
        ("edited.ll", 2),
        ("b.ll", 1),
        ("a.ll", 1),
        ("rival.ll", 1),
    }
    blind.open("internal.ll")
    assert blind.places("references", "internal.ll", (2, 14)) == [("internal.ll", 2)]
    blind.close("edited.ll")
    assert ("edited.ll", 5) in blind.places("references", "b.ll", DEFINITION)
    assert blind.messages() == []


def test_the_call_hierarchy_goes_through_files_that_are_not_open(blind):
    def calls(direction, item):
        found = blind.wire.result(f"callHierarchy/{direction}Calls", {"item": item})
        return [one.get("to") or one["from"] for one in found]

    def shown(items):
        return [(one["name"], blind.name(one["uri"])) for one in items]

    blind.write({"a.ll": CALLER, "b.ll": forwarding("release", "last")})
    blind.write({"c.ll": FREES.replace("release", "last")})
    blind.open("a.ll")
    (release,) = blind.ask("prepareCallHierarchy", "a.ll", CALL)
    (last,) = calls("outgoing", release)
    assert shown([release, last]) == [("@release", "b.ll"), ("@last", "c.ll")]
    assert shown(calls("outgoing", last)) == [("@free", "c.ll")]
    assert calls("incoming", last) == [release]
    assert shown(calls("incoming", release)) == [("@main", "a.ll")]


def test_a_group_narrows_navigation_to_its_files_even_if_git_ignores_them(blind):
    blind.write({"irls.toml": 'linked = [["/a.ll", "build/"]]', ".gitignore": "build/"})
    blind.write({"a.ll": CALLER, "build/b.ll": FREES, "test.ll": KEEPS, "user.ll": CALLER})
    blind.open("a.ll")
    assert blind.codes("a.ll") == FAULT
    assert blind.places("definition", "a.ll", CALL) == [("build/b.ll", 1)]
    assert blind.places("references", "a.ll", CALL) == [("a.ll", 5)]


def test_the_index_has_the_files_that_the_command_line_checks(blind):
    blind.write({".gitignore": "out/\n*.tmp.ll", "irls.toml": 'exclude = ["old/"]'})
    blind.write(dict.fromkeys(["out/a.ll", "a.tmp.ll", "old/a.ll", ".git/a.ll", ".in/a.ll"], FREES))
    blind.write({"lexer.ll": "%%\n" + FREES})
    assert blind.files_with("release") == [".in/a.ll"]
    blind.write({".gitignore": ".in/"})
    assert blind.files_with("release") == ["a.tmp.ll", "out/a.ll"]


def test_a_whole_name_is_found_among_more_matches_than_are_listed(blind):
    blind.write({"a.ll": "".join(f"declare void @f{number}()\n" for number in range(600))})
    blind.write({"b.ll": "declare void @f()", "c.ll": 'define void @"f"() {\n  ret void\n}'})
    blind.open("b.ll")
    found = blind.symbols("f")
    assert (found[:3], len(found)) == ([("@f", "c.ll"), ("@f", "b.ll"), ("@f0", "a.ll")], 500)


def test_a_file_that_is_too_large_is_named_unless_it_is_open(blind):
    blind.write({"large.ll": FREES})
    with open(blind.folder / "large.ll", "a") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    blind.open("large.ll", FREES)
    assert (blind.files_with("release"), blind.messages()) == (["large.ll"], [])
    blind.close()
    assert blind.symbols("release") == []
    assert "large.ll is not indexed, so symbols may be missing" in blind.messages()[0]


def test_reported_changes_keep_a_large_index_current(watched):
    (registration,) = watched.wire.registrations
    patterns = {one["globPattern"] for one in registration["registerOptions"]["watchers"]}
    assert patterns >= {"**/*.ll", "**/*.mlir", "**/.gitignore"}
    watched.write({"lib/a.ll": FREES})
    watched.change_folders("added")
    watched.wire.settle()
    watched.write({"b.ll": FREES})
    assert watched.files_with("release") == ["lib/a.ll"]
    watched.report({"b.ll": CREATED})
    assert watched.files_with("release") == ["b.ll", "lib/a.ll"]
    watched.write({"b.ll": FREES.replace("release", "retired")})
    watched.report({"b.ll": CHANGED})
    assert watched.symbols("@re") == [("@release", "lib/a.ll"), ("@retired", "b.ll")]
    (watched.folder / "lib").rename(watched.folder / "moved")
    watched.report({"lib": DELETED, "moved": CREATED})
    assert watched.files_with("release") == ["moved/a.ll"]
    watched.write({".gitignore": "b.ll"})
    watched.report({".gitignore": CREATED, "b.ll": CHANGED})
    assert watched.files_with("@re") == ["moved/a.ll"]
    shutil.rmtree(watched.folder / "moved")
    watched.report({"moved": DELETED})
    assert watched.symbols("") == []


def test_a_folder_that_is_removed_leaves_the_index(blind):
    blind.write({"a.ll": FREES})
    assert blind.files_with("release") == ["a.ll"]
    blind.change_folders("removed")
    assert blind.symbols("release") == []
    blind.change_folders("added")


def test_requests_are_answered_while_indexing_and_say_what_they_may_lack(watched):
    body = "".join(f"declare void @f{number}()\n" for number in range(4_000))
    watched.write({f"{number}.ll": body for number in range(100)} | {"z.ll": FREES})
    watched.open("a.ll", CALLER)
    watched.change_folders("added")
    begun = watched.wire.wait(lambda one: "indexing" in str(one.get("params", {}).get("value")))
    assert begun["params"]["value"]["kind"] == "begin"
    assert watched.places("definition", "a.ll", CALL) == [("a.ll", 1)]
    assert "still being indexed, so definitions" in watched.messages()[-1]
    assert watched.ask("hover", "a.ll", (3, 3))
    watched.wire.settle()
    assert watched.places("definition", "a.ll", CALL) == [("z.ll", 1)]
    assert {"token": begun["params"]["token"], "value": {"kind": "end"}} in watched.sent(
        lsp.PROGRESS
    )
    assert len(watched.messages()) == 1


def test_diagnostics_follow_the_files_that_they_depend_on(watched):
    frees, keeps = (text.replace("release", "last") for text in (FREES, KEEPS))
    watched.write({"irls.toml": LINK_ALL, "a.ll": CALLER, "c.ll": frees})
    watched.write({"b.ll": forwarding("release", "last"), "other.ll": "declare void @last(ptr)"})
    watched.change_folders("added")
    watched.open("a.ll")
    assert watched.codes("a.ll") == FAULT
    watched.open("c.ll")
    watched.edit("c.ll", keeps)
    assert watched.codes("a.ll") == LEAK
    watched.close("c.ll")
    assert watched.codes("a.ll") == FAULT
    watched.write({"d.ll": keeps})
    watched.report({"d.ll": CREATED})
    assert watched.codes("a.ll") == []
    (watched.folder / "c.ll").unlink()
    watched.write({"d.ll": frees})
    watched.report({"c.ll": DELETED, "d.ll": CHANGED})
    lists = watched.lists("a.ll")
    assert lists[-1] == FAULT
    watched.open("other.ll")
    watched.edit("other.ll", "")
    assert watched.lists("a.ll") == lists
    watched.edit("a.ll", "\n" + CALLER)
    assert watched.codes("a.ll") == FAULT
    watched.write({"irls.toml": ""})
    watched.report({"irls.toml": CHANGED})
    assert watched.codes("a.ll") == []


def test_a_new_call_leads_to_a_file_as_it_now_is(blind):
    blind.write({"irls.toml": LINK_ALL, "b.ll": KEEPS})
    blind.open("a.ll", "; not yet saved")
    blind.open("b.ll")
    blind.wire.settle()
    blind.edit("b.ll", FREES)
    blind.wire.settle()
    blind.edit("a.ll", CALLER)
    assert blind.codes("a.ll") == FAULT


def test_a_change_that_nobody_reports_is_noticed(blind):
    blind.write({"irls.toml": LINK_ALL, "a.ll": CALLER, "b.ll": KEEPS})
    blind.open("a.ll")
    assert blind.codes("a.ll") == LEAK
    blind.write({"b.ll": FREES})
    refreshed = blind.wire.wait(
        lambda one: blind.is_list_for("a.ll", one) and codes_in(one) not in ([], LEAK)
    )
    assert codes_in(refreshed) == FAULT


def test_neighbours_that_are_not_grouped_stay_apart(blind):
    blind.write({"a.ll": CALLER, "b.ll": FREES})
    blind.open("a.ll")
    blind.open("b.ll")
    assert blind.codes("a.ll") == []


def test_a_new_call_does_not_lead_to_a_definition_that_is_gone(blind):
    blind.write({"irls.toml": LINK_ALL, "b.ll": FREES})
    blind.open("a.ll", "; not yet saved")
    blind.wire.settle()
    (blind.folder / "b.ll").unlink()
    blind.wire.settle()
    blind.edit("a.ll", CALLER)
    assert blind.codes("a.ll") == []


def test_from_an_ignored_file_definitions_are_found_in_other_ignored_files(blind):
    blind.write({".gitignore": "build/", "irls.toml": 'exclude = ["old.ll"]', "test.ll": KEEPS})
    blind.write({"a.ll": CALLER, "build/app/a.ll": CALLER})
    blind.write({"build/lib/b.ll": FREES, "build/old.ll": FREES})
    blind.open("a.ll")
    blind.open("build/app/a.ll")
    assert blind.places("definition", "a.ll", CALL) == [("test.ll", 1)]
    found = blind.places("definition", "build/app/a.ll", CALL)
    assert found == [("build/lib/b.ll", 1), ("test.ll", 1)]


@pytest.mark.parametrize(
    ("text", "defines"),
    [
        ("llvm.mlir.global external @g (1 : i8) : i8", True),
        ("llvm.mlir.global external @g( ) : i8", False),
        ('llvm.mlir.global external @g(1 : i8) {section = "@g()"} : i8', True),
        ("memref.global @g : memref<i8> = uninitialized", True),
        ("memref.global @g : memref<i8> {alignment = 8}", False),
        ("ml_program.global public @g(dense<1> : tensor<i8>) : tensor<i8>", True),
    ],
)
def test_only_a_global_with_a_value_is_a_definition(blind, text, defines):
    blind.write({"b.mlir": text})
    blind.open("a.ll", "@g = external global i8")
    assert blind.places("definition", "a.ll", (0, 1)) == [("b.mlir" if defines else "a.ll", 0)]


def test_an_edit_reaches_the_linked_files_that_call_back(blind):
    frees, keeps = (text.replace("release", "back") for text in (FREES, KEEPS))
    blind.write({"irls.toml": LINK_ALL, "b.ll": forwarding("release", "back")})
    blind.open("a.ll", CALLER)
    for callback, codes in (("", []), (frees, FAULT), (keeps, LEAK), (frees, FAULT), ("", [])):
        blind.wire.settle()
        blind.edit("a.ll", CALLER + callback)
        assert blind.codes("a.ll") == codes
