"""Finds the form that an operation is written in: the latest release's, another's, or a new one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from irls.ir.mlir.formats import FormatError, Strictness, compile_format, format_tokens, group_name
from irls.ir.mlir.matching import Match, Tokens, run
from irls.ir.mlir.roles import roles_in_order
from irls.ir.mlir.steps import Code
from irls.ir.models.operation import Models, OpModel
from irls.ir.opaque import unverified
from irls.syntax.masking import VALUE

_ENCLOSURES = (["`(`", "`)`"], ["`[`", "`]`"], ["`<`", "`>`"])


class Miscount(NamedTuple):
    """A group of operands that has more or fewer types."""

    role: str
    operands: int
    types: int


class Fit(NamedTuple):
    model: OpModel
    match: Match
    strictness: Strictness
    miscount: Miscount | None = None
    has_strange_word: bool = False
    """It has a keyword that may change what it does."""

    @property
    def is_exact(self) -> bool:
        return self.strictness is Strictness.EXACT and self.miscount is None


def fit(model: OpModel, tokens: Tokens, models: Models) -> Fit | None:
    if not model.formats:
        return None
    if not model.has_exact_formats:
        return _inexact_fit(model, tokens)
    if found := exact_fit(forms_of(model, models), tokens):
        return found
    forms = list(forms_of(model, models))
    return _open_fit(forms, tokens) or loose_fit(forms, tokens)


def _inexact_fit(model: OpModel, tokens: Tokens) -> Fit | None:
    """Formats that the IR is not held to. Only their exact reading knows the custom directives."""
    if (found := exact_fit([model], tokens)) and found.is_exact:
        return found._replace(strictness=Strictness.LOOSE)
    return loose_fit([model], tokens) or _open_fit([model], tokens) or _earlier_fit(model, tokens)


def _earlier_fit(model: OpModel, tokens: Tokens) -> Fit | None:
    """An earlier release lacks the attributes that were added since, such as `flags(...)`."""
    values = {f"${group_name(name)}" for name in (*model.operands, *model.regions)}
    for text in model.formats:
        parts = format_tokens(text)
        clauses = zip(parts, parts[1:], parts[2:], strict=False)
        absent = {
            variable
            for keyword, bracket, variable in clauses
            if _is_keyword(keyword) and keyword[1:-1] not in tokens.texts and bracket == "`(`"
            if variable[0] == "$" and variable not in values
        }
        with suppress(FormatError):
            code = compile_format(_without(text, absent), model, Strictness.EXACT)
            if (match := run(code, tokens)) is not None and not miscount(match, model, tokens):
                return Fit(unverified(model), match, Strictness.LOOSE)
    return None


def forms_of(model: OpModel, models: Models) -> Iterator[OpModel]:
    """The releases' records are read only if the model's own formats will not do."""
    yield model
    if history := models.history(model.name):
        yield from dict.fromkeys(one.model for one in history.forms if one.model is not model)


def programs(
    forms: Iterable[OpModel], strictness: Strictness = Strictness.EXACT
) -> Iterator[tuple[OpModel, Code]]:
    for model in forms:
        for text in model.formats:
            # A format from a later release may have directives that mean nothing here.
            with suppress(FormatError):
                yield model, compile_format(text, model, strictness)


def exact_fit(forms: Iterable[OpModel], tokens: Tokens) -> Fit | None:
    """One with the wrong number of types is the last resort."""
    first = None
    for model, code in programs(forms):
        if (match := run(code, tokens)) is not None:
            found = Fit(model, match, Strictness.EXACT, miscount(match, model, tokens))
            if found.is_exact:
                return found
            first = first or found
    return first


def miscount(match: Match, model: OpModel, tokens: Tokens) -> Miscount | None:
    read = len(match.operands) + len(match.arguments) + len(match.mentions)
    if read != tokens.texts.count(VALUE):
        return None  # Some names are in a directive that irls cannot read.
    counts = Counter(match.operands.values())
    groups = set(map(group_name, model.operands))
    for role in sorted(match.listed.union(match.types)):
        types = len(match.types.get(role, ()))
        if role == "operands" and types == len(match.operands):
            continue
        if role == "operands" and (None in counts or role not in groups):
            return Miscount(role, len(match.operands), types)
        if role in groups and None not in counts and counts[role] != types:
            return Miscount(role, counts[role], types)
    return None


def loose_fit(forms: list[OpModel], tokens: Tokens) -> Fit | None:
    for model, code in programs(forms, Strictness.LOOSE):
        if (match := run(code, tokens)) is not None:
            return Fit(model, match, Strictness.LOOSE)
    return None


def _open_fit(forms: list[OpModel], tokens: Tokens) -> Fit | None:
    """Releases move attributes between the format, the properties and the dictionary."""
    named = {f"${word}" for word, following in pairwise(tokens.texts) if following in ("=", "(")}
    for model in forms:
        values = (*model.operands, *model.regions, *model.successors)
        moved = named - {f"${group_name(name)}" for name in values}
        for text in model.formats:
            for spelling in dict.fromkeys((text, _without(text, moved))):
                with suppress(FormatError):
                    match = run(compile_format(spelling, model, Strictness.OPEN), tokens)
                    if match is not None and not miscount(match, model, tokens):
                        is_strange = _has_strange_word(model, match, tokens)
                        return Fit(unverified(model), match, Strictness.OPEN, None, is_strange)
    return None


def _has_strange_word(model: OpModel, match: Match, tokens: Tokens) -> bool:
    """A flag that was in the dictionary is as harmless as it was there."""
    if model.pure or not model.states_effects:
        return False
    flags = model.constraints.attributes if model.constraints else {}
    words = (tokens.texts[first] for first, stop in match.clauses if stop == first + 1)
    return any(word not in flags for word in words)


def _without(text: str, variables: set[str]) -> str:
    """Takes attributes out of a format, each with its keyword, brackets and comma."""
    tokens = ["", "", *format_tokens(text), ""]
    if variables.isdisjoint(tokens):
        return text
    for variable in sorted(variables.intersection(tokens)):
        first = tokens.index(variable)
        stop = first + 1
        if tokens[:first].count("(") != tokens[:first].count(")"):
            continue  # It is optional already, or a directive's.
        if [tokens[first - 1], tokens[stop]] in _ENCLOSURES:
            first, stop = first - 1, stop + 1
        first -= tokens[first - 1] == "`=`"
        first -= stop - first > 1 and _is_keyword(tokens[first - 1])
        if tokens[first - 1] == "`,`":
            first -= 1
        elif tokens[stop] == "`,`":
            stop += 1
        del tokens[first:stop]
    return " ".join(tokens)


def _is_keyword(token: str) -> bool:
    return token[:1] == "`" and token[1:-1].isidentifier()


def takes(model: OpModel, count: int) -> bool:
    """Whether the generic form may have this many operands."""
    marks = [name[-1] for name in model.operands]
    fewest = sum(mark not in "*?" for mark in marks)
    return count >= fewest and ("*" in marks or count <= len(marks))


def layout_for(model: OpModel, count: int, models: Models) -> OpModel:
    """The model whose operands a generic form has that does not give the sizes of its groups."""
    if _shares_out(model, count) or (history := models.history(model.name)) is None:
        return model
    return next((one.model for one in history.layouts if _shares_out(one.model, count)), model)


def _shares_out(model: OpModel, count: int) -> bool:
    return takes(model, count) and roles_in_order(model.operands, count, None, False) is not None
