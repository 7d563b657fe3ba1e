import tomllib

import jsonschema
import pytest

from irls.cli.sources import configuration_of
from irls.dialects import packaged
from irls.workspace.configuration import (
    DEFAULT,
    ConfigurationError,
    load_configuration,
    locate_configuration,
)
from tests.support.regenerate_published import current_schema


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def find_configuration(path):
    return load_configuration(locate_configuration(path))


def test_every_setting_is_read(tmp_path):
    dialect = write(tmp_path / "tools/acme.toml", 'ops."acme.peek" = { reads = [0], loop = true }')
    file = write(
        tmp_path / "irls.toml",
        """
        version = 1
        select = ["use-after-free", "dead-value"]
        ignore = ["dead-value"]
        severity.use-after-free = "error"
        exclude = ["build/"]
        dialects = ["tools/acme.toml"]
        ops."acme.peek".reads = [1]
        functions.pool_put.frees = [0]
        """,
    )
    found = find_configuration(tmp_path / "not/yet/saved.mlir")
    assert (found.path, found.sources) == (file, (file, dialect))
    assert (found.select, found.ignore) == ({"use-after-free", "dead-value"}, {"dead-value"})
    assert (found.severity, found.exclude) == ({"use-after-free": "error"}, ("build/",))
    peek = found.catalog.op("acme.peek")
    assert (peek.reads, peek.loop) == ((1,), True)
    assert found.catalog.function("pool_put").frees == (0,)


def test_without_a_file_the_defaults_hold(tmp_path):
    assert configuration_of(str(tmp_path / "a.ll")) is DEFAULT


def test_the_nearest_file_governs_and_irls_toml_wins_a_tie(tmp_path):
    outer = write(tmp_path / "irls.toml", "")
    write(tmp_path / "pyproject.toml", "[tool.irls]")
    inner = write(tmp_path / "a/pyproject.toml", '[tool.irls]\nignore = ["syntax"]')
    assert locate_configuration(tmp_path) == outer
    assert locate_configuration(tmp_path / "a/../b/x.ll") == outer
    assert locate_configuration(tmp_path / "a/b/x.ll") == inner
    assert find_configuration(tmp_path / "a").ignore == {"syntax"}


@pytest.mark.parametrize(
    "text", ['[project]\ndependencies = ["irls"]', "irls = [", 'tool = "irls"']
)
def test_a_pyproject_that_is_not_for_irls_is_passed_over(tmp_path, text):
    write(tmp_path / "pyproject.toml", text)
    assert locate_configuration(tmp_path) is None


def test_a_bom_and_crlf_change_nothing(tmp_path):
    write(tmp_path / "pyproject.toml", '\ufeff[tool.irls]\r\nignore = ["syntax"]\r\n')
    assert find_configuration(tmp_path).ignore == {"syntax"}


def test_the_digest_follows_every_file(tmp_path):
    file = write(tmp_path / "irls.toml", 'dialects = ["a.toml"]')
    digests = []
    for text in ("", 'ops."a.b".pure = true', ""):
        write(tmp_path / "a.toml", text)
        digests.append(load_configuration(file).digest)
    assert digests[0] == digests[2] != digests[1]


@pytest.mark.parametrize(
    ("text", "pins"),
    [("llvm_release = 14\nmlir_release = 22", (14, 22)), ("mlir_release = 23", (None, None))],
)
def test_a_release_is_pinned_unless_it_is_newer_than_irls(tmp_path, text, pins):
    assert load_configuration(write(tmp_path / "irls.toml", text)).catalog.pins == pins


MISTAKES = {
    "ignor = []": "`ignor`: unknown key; did you mean `ignore`?",
    'ignore = "syntax"': '`ignore`: expected a list, found "syntax"',
    'ignore = ["dead-values"]': "no rule `dead-values`; did you mean `dead-value`?",
    'severity.syntax = "warn"': "did you mean `warning`?",
    'severity.sintax = "hint"': "`severity`: there is no rule `sintax`; did you mean `syntax`?",
    'ops."a.b".free = [0]': '`ops."a.b".free`: unknown key; did you mean `frees`?',
    'ops."a.b".known = true': "unknown key",
    'ops."a.b".views = true': "expected an integer or a string, found true",
    'ops."a.b".reads = [0, 1.5]': '`ops."a.b".reads[1]`',
    'ops."a.b".reads = [-1]': "counted from 0",
    'ops."a.b".reads = ["source"]': "no operand is named `source`; use its number",
    'ops."memref.load".writes = ["memrf"]': "did you mean `memref`?",
    'ops."memref.load".tensors.reads = ["memrf"]': "did you mean `memref`?",
    'ops."a.b".flow = [{ sorce = 0 }]': "flow[0].sorce`: unknown key; did you mean `source`?",
    'ops."a.b".flow = [{ target = -1 }]': "flow[0].target`: cannot be negative",
    'ops."a.b".same_as = "memref.aloc"': "has no model; did you mean `memref.alloc`?",
    'ops."a.b".formats = ["attr-dict typ($x)"]': "formats[0]`: unknown directive `typ`",
    'ops."a.b" = 3': "expected a table",
    'ops."a.b".pure = 1': "expected true or false, found 1",
    'ops."a.b".memory = []': '`ops."a.b".memory`: expected a table, found []',
    'ops."a.b".memory.bounds = ["a"]': "expected a list of 3 items",
    'ops."a.b".types.x = 1': '`ops."a.b".types.x`: expected a string, found 1',
    'ops."a.b".flow = [{ source = "paren" }]': '"parent" or an integer, found "paren"; did you',
    'version = "1"': 'expected an integer, found "1"',
    "mlir_release = 16": "`mlir_release`: expected 17 or later, found 16",
    "llvm_release = -1": "`llvm_release`: expected 14 or later, found -1",
    'mlir_release = "22"': 'expected an integer, found "22"',
    "ops = 3": "`ops`: expected a table",
    "[ops.acme.peek]\nreads = [0]": 'needs quotes: `[ops."acme.peek"]`',
    "version = 2\nnovelty = 1": "`version`: this irls reads version 1, not 2; upgrade irls",
    'dialects = ["."]': "`dialects`: there is no file",
    "\nignore = [,": "is not valid TOML: Invalid value (at line 2",
    "x = " + "[" * 5000: "is not valid TOML",
}


@pytest.mark.parametrize(("text", "message"), MISTAKES.items(), ids=range(len(MISTAKES)))
def test_a_mistake_is_named(tmp_path, text, message):
    file = write(tmp_path / "irls.toml", text)
    with pytest.raises(ConfigurationError) as raised:
        load_configuration(file)
    assert str(raised.value).startswith(f"{file}: ")
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[tool.irls]\nselct = []", "`tool.irls.selct`: unknown key"),
        ("[tool.irls]\nselect = [", "is not valid TOML"),
        ("tool.irls = 1", "`tool.irls`: expected a table"),
    ],
)
def test_a_mistake_in_pyproject_has_its_whole_key(tmp_path, text, message):
    write(tmp_path / "pyproject.toml", text)
    with pytest.raises(ConfigurationError, match=message):
        find_configuration(tmp_path)


@pytest.mark.parametrize("text", ["ignore = []", 'ops."a.b".same_as = "a.nothing"'])
def test_a_mistake_in_a_dialect_file_names_that_file(tmp_path, text):
    dialect = write(tmp_path / "a.toml", text)
    file = write(tmp_path / "irls.toml", 'dialects = ["a.toml"]')
    with pytest.raises(ConfigurationError) as raised:
        load_configuration(file)
    assert (raised.value.path, raised.value.sources) == (dialect, (file, dialect))


PLACES = [
    "version = 1\n# ignor = []\nignor = [] # here\nselect = []",
    'ignore = [\n  "syntax", # a, [b\n  "sintax", # here\n]',
    '[severity]\nsyntax = "hint"\nsintax = "hint" # here',
    'exclude = ["""\nignor = [\n"a"""", \'\'\'\n[x]\'\'\', "\\"#"]\n"ig\\u006eor" = 1 # here',
    'exclude = []\ndialects = [\n"none.toml", # here\n]',
    "[ops.\"a.b\"]\nreads = [0]\n[ ops . 'a.c' ]\npure = true\nreads = [0,\n-1] # here",
    '[[ops."a.b".flow]]\ntarget = 0\n[[ops."a.b".flow]]\nsource = 0\ntarget = -1 # here',
    '[ops."a.b"]\nflow = [\n{ operands = [0, 1], target = 0 },\n{},\n{ target = -1 }, # here\n]',
    '[ops."a.b"]\npure = true\nsame_as = "a.nothing" # here',
    "version = 1\n[ops.acme.peek] # here\nreads = [0]",
    "version = 1\nignore = [, # here\nselect = []",
    "version = 1\nversion = 1 # here\nselect = []",
    'version = 1\nignore = ["syntax" # here\n\n',
    "version = 1\n# \udcff # here\nselect = []",
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("text", PLACES)
def test_a_mistake_has_its_line(tmp_path, text, line_end):
    file = tmp_path / "irls.toml"
    file.write_text(text, encoding="utf-8-sig", errors="surrogateescape", newline=line_end)
    with pytest.raises(ConfigurationError) as raised:
        load_configuration(file)
    assert raised.value.line == text.partition("# here")[0].count("\n")
    assert raised.value.line_text.rstrip().endswith("# here")


def test_the_schema_accepts_built_in_models_and_refuses_mistakes():
    jsonschema.Draft7Validator.check_schema(current_schema())
    validator = jsonschema.Draft7Validator(current_schema())
    for file in packaged.files()["scf"] + packaged.files()["memref"]:
        validator.validate(tomllib.loads(file.read_text(encoding="utf-8")))
    for text in list(MISTAKES)[:9]:
        assert not validator.is_valid(tomllib.loads(text)), text
