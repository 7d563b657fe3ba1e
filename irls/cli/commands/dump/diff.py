"""`irls dump diff`: what one pass changed, or how two functions or files differ."""

from __future__ import annotations

import argparse
import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from irls.cli.commands.dump.opening import open_dump
from irls.cli.sources import Source, position_in, read_source, shown
from irls.cli.terminal import CLEAN, CommandError, complain, printable
from irls.features.dumps.differences import (
    Named,
    file_differences,
    function_difference,
    pass_differences,
)
from irls.features.dumps.effects import effect_of
from irls.features.dumps.steps import Difference
from irls.syntax.language import Language
from irls.syntax.names import canonical
from irls.workspace.snapshot import View
from irls.workspace.timeline.passes import Pass
from irls.workspace.timeline.timeline import Timeline, timeline_of
from irls.workspace.timeline.verdicts import verdicts

_PLACE = re.compile(r"(.+?):(?:(\d+)(?::\d+)?|(@.+))", re.DOTALL)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "first",
        metavar="FILE",
        help="a pass dump or a folder of dumps; or the old side: FILE, FILE:LINE or FILE:@NAME",
    )
    parser.add_argument(
        "second", metavar="N|OTHER", help="a pass's index in `irls dump list`; or the new side"
    )
    parser.add_argument("--function", metavar="NAME", type=_symbol, help="show only this function")


def _symbol(name: str) -> str:
    return canonical(name if name.startswith("@") else f"@{name}")


def run(arguments: argparse.Namespace) -> int:
    is_index = re.fullmatch(r"-?[0-9]{1,18}", arguments.second) is not None
    head, found = (_of_pass if is_index else _of_two)(arguments)
    texts = [(name, _titled(name, one)) for name, one in found]
    if arguments.format == "json":
        rows = [{"function": name, "unified": text} for name, text in texts]
        print(json.dumps({**head, "differences": rows}))
    else:
        for _, text in texts:
            print(*map(printable, text.split("\n")[:-1]), sep="\n")
    return CLEAN


def _titled(name: str | None, one: Difference) -> str:
    if name is not None:
        one = replace(
            one,
            before_title=f"{name}: {one.before_title}",
            after_title=f"{name}: {one.after_title}",
        )
    return one.unified()


def _of_pass(arguments: argparse.Namespace) -> tuple[Mapping[str, object], list[Named]]:
    opened = open_dump(arguments.first, arguments.language)
    timeline, index, only = opened.timeline, int(arguments.second), arguments.function
    if not 1 <= index <= len(timeline.passes):
        last = len(timeline.passes)
        raise CommandError(f"{shown(opened.path)} has no pass {index}; its passes are 1 to {last}")
    if only and not timeline.versions(only) and not verdicts(timeline).machine_code:
        raise CommandError(f"{shown(opened.path)} has no function {only}")
    one = timeline.passes[index - 1]
    changed = verdicts(timeline).changed[one]
    found = [] if changed is False else pass_differences(timeline, one, only)
    if arguments.format == "text" and (remark := _remark(timeline, one, bool(found), only)):
        complain(remark)
    path, line = opened.place(one.line)
    return {"index": index, "pass": one.name, "line": line, "changed": changed, "path": path}, found


def _remark(timeline: Timeline, one: Pass, differs: bool, only: str | None) -> str | None:
    changed = verdicts(timeline).changed[one]
    if changed is False:
        return f"{one.name} changed nothing"
    if differs:
        return None if changed else f"passes before {one.name} may have done some or all of this"
    if not effect_of(timeline, one).is_complete:
        return f"the dump does not have the IR on both sides of {one.name}"
    if only or changed is None:
        return f"{one.name} changed no code that the dump shows{f' of {only}' if only else ''}"
    return f"{one.name} changed no code, but may have changed metadata, attributes or an order"


@dataclass(frozen=True)
class _Side:
    source: Source
    title: str
    sections: Sequence[int] = ()
    function: View | None = None


def _of_two(arguments: argparse.Namespace) -> tuple[Mapping[str, object], list[Named]]:
    sources: dict[str, Source] = {}
    old, new = (
        _side(one, arguments.language, sources) for one in (arguments.first, arguments.second)
    )
    before, after = old.source.snapshot, new.source.snapshot
    if before.language is not after.language:
        raise CommandError(f"{old.title} and {new.title} are in different languages")
    titles = old.title, new.title
    chosen = old.function or new.function
    if chosen is None:
        only = arguments.function
        if only and not any(_named(side, only) for side in (old, new)):
            raise CommandError(f"neither {old.title} nor {new.title} has a function {only}")
        found = file_differences(before, after, (old.sections, new.sections), titles, only)
    else:
        name = chosen.unit.name or ""
        first, second = (side.function or _the_one(side, name) for side in (old, new))
        found = function_difference(first, second, titles)
    return {"changed": bool(found)}, found


def _side(word: str, language: Language | None, sources: dict[str, Source]) -> _Side:
    place = None if os.path.exists(word) else _PLACE.fullmatch(word)
    path = place[1] if place else word
    source = sources[path] = sources.get(path) or read_source(path, language)
    source.require_ir()
    snapshot = source.snapshot
    if place and place[2]:
        line = position_in(source, f"{place[2]}:1").line
        view, version = snapshot.view_at(line), timeline_of(snapshot).version_at(line)
        if view.unit.name is None:
            raise CommandError(f"{word} is in no function")
        return _Side(source, word, function=version.view if version else view)
    dumps = [section.header.dump for section in snapshot.outline.sections]
    sections = [at for at, dump in enumerate(dumps) if dump is None or dump.when != "log"]
    if snapshot.outline.is_dump and len(sections) > 1:
        raise CommandError(
            f"{shown(path)} has {len(sections)} dumps; choose a function in one as FILE:LINE, "
            "or give the index of a pass"
        )
    side = _Side(source, shown(path), sections)
    return replace(side, function=_the_one(side, _symbol(place[3]))) if place else side


def _named(side: _Side, name: str) -> list[View]:
    views = (view for section in side.sections for view in side.source.snapshot.views(section))
    return [view for view in views if view.unit.name == name]


def _the_one(side: _Side, name: str) -> View:
    found = _named(side, name)
    if not found:
        raise CommandError(f"{side.title} has no function {name}")
    if len(found) > 1:
        raise CommandError(f"{side.title} has {len(found)} functions {name}; choose by FILE:LINE")
    return found[0]
