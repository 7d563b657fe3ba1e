"""The rules that find MLIR's statements and regions without knowing a dialect."""

from __future__ import annotations

import re

from irls.syntax import masking
from irls.syntax.masking import ALIAS, BLOCK, NUMBER, STRING, VALUE
from irls.syntax.mlir.lexer import MASKER, SHAPE_TOKEN
from irls.syntax.pieces import OPENERS, Lexicon, Opening, Piece, Role, Tokens, token_at, words

_UNPREFIXED_OPERATIONS = words(
    "return call call_indirect module func yield unrealized_conversion_cast"
)
# A slip in the commonest of them must not make it a part of the operation before.
_RETURNS = words("return eturn rturn reurn retrn retun retur rteurn reutrn retrun retunr")
_CONTINUATIONS = words("to into in from with else do case default step attributes as")
_ACCESS_MODES = words("ro wo rw")
_ENDS_BLOCK = re.compile(r"(?:yield|return|terminator|output|end|unreachable)$", re.IGNORECASE)
_NEVER_HAS_RESULTS = re.compile(
    r"(?:\byield|\breturn|^cf\.\w+|^\w+\.store|^memref\.(?:dealloc|copy))$"
)
_MEMBER_STARTS = frozenset((STRING, NUMBER, ALIAS, masking.SYMBOL, "[", "{"))
_TOKEN = re.compile(SHAPE_TOKEN, re.ASCII | re.DOTALL)
_LONGEST_RESULT_LIST = 4000
_LONGEST_LOOK_AHEAD = 200


def _is_word(token: str) -> bool:
    return token[:1].isalpha() or token[:1] == "_"


def _is_operation_name(token: str) -> bool:
    return token[:1] == '"' or (_is_word(token) and "." in token)


def _is_binding(tokens: Tokens, index: int) -> bool:
    """`ro %buffer[...]`, which is one of a list of operands in braces."""
    return tokens[index] in _ACCESS_MODES and list(tokens[index + 1 : index + 3]) == [VALUE, "["]


def _after_results(tokens: Tokens, index: int) -> int | None:
    """The index after `%a, %b:2 =`, if that is what starts here."""
    limit = index + _LONGEST_RESULT_LIST
    while token_at(tokens, index) == VALUE and index < limit:
        index += (
            3 if token_at(tokens, index + 1) == ":" and token_at(tokens, index + 2) == NUMBER else 1
        )
        if token_at(tokens, index) == "=":
            return index + 1
        if token_at(tokens, index) != ",":
            return None
        index += 1
    return None


def _classify(tokens: Tokens) -> Opening:
    first, second = tokens[0], token_at(tokens, 1)
    if (name_index := _after_results(tokens, 0)) is not None:
        name = token_at(tokens, name_index)
        if not name or _is_operation_name(name):
            return Opening(Role.STARTS)
        if _is_word(name):
            return Opening(Role.STARTS_OUTSIDE_BRACKETS, unprefixed=True)
        return Opening(Role.STARTS_AFTER_TYPE, in_region=name != VALUE)
    if first == BLOCK:
        complete = tokens[-1] == ":" and tokens[-2] in (BLOCK, ")")
        unclosed = tokens.count("(") > tokens.count(")")
        role = Role.STARTS if complete else Role.STARTS_AFTER_COMPLETE
        return Opening(role, label=complete or unclosed)
    if (first == ALIAS and second == "=") or list(tokens[:3]) == ["{", "-", "#"]:
        return Opening(Role.STARTS_AFTER_COMPLETE, in_region=False)
    if first == VALUE and _is_operation_name(second):
        return Opening(Role.STARTS_AFTER_COMPLETE)
    if first in (VALUE, "%"):
        may_be_results = not second or (tokens[-1] == "," and set(tokens) <= {VALUE, ","})
        role = Role.STARTS_AFTER_TYPE if may_be_results else Role.CONTINUES
        return Opening(role, in_region=not second)
    is_entry = second in ("=", ",") or (second == ":" and not _is_operation_name(first))
    if is_entry or _is_binding(tokens, 0):
        return Opening(Role.CONTINUES, in_region=False)
    is_unprefixed = first in _UNPREFIXED_OPERATIONS or first in _RETURNS
    if _is_operation_name(first) or (is_unprefixed and second != "("):
        sure = second in (VALUE, BLOCK, masking.SYMBOL) or first[0] == '"' or first in _RETURNS
        return Opening(
            Role.STARTS if sure else Role.STARTS_OUTSIDE_BRACKETS,
            takes_results=not _NEVER_HAS_RESULTS.search(first),
        )
    if not _is_word(first):
        return Opening(Role.CONTINUES, in_region=first not in _MEMBER_STARTS)
    clause = first in _CONTINUATIONS or second in (masking.PARAMETERS, masking.LOCATION, *OPENERS)
    role = Role.CONTINUES if clause else Role.STARTS_AFTER_TYPE
    return Opening(role, takes_results=True, unprefixed=True)


def _brace_role(tokens: Tokens, index: int) -> Role | None:
    before = tokens[index - 1] if index else ""
    first, second = token_at(tokens, index + 1), token_at(tokens, index + 2)
    # The regions of some operations have names, as in `overlap={`.
    may_be_named = first in ("", VALUE, BLOCK) and index > 1 and _is_word(tokens[index - 2])
    if before in ("attributes", "<") or (before == "=" and not may_be_named):
        return None
    if not first:
        return Role.MAY_OPEN
    if first == "}":
        ends_line = not second and before not in ("}", ",", "[")
        opens = ends_line or "else" in (before, second) or _in_region_list(tokens, index)
    elif first == VALUE:
        name_index = _after_results(tokens, index + 1)
        name = "" if name_index is None else token_at(tokens, name_index)
        opens = _is_word(name) or _is_operation_name(name)
    elif _is_binding(tokens, index + 1) or _follows_region_list(tokens, index):
        opens = False
    elif _is_word(first):
        ends_block = second not in ("=", ",") and _ENDS_BLOCK.search(first) is not None
        has_operands = second in (VALUE, BLOCK, masking.SYMBOL) or (
            "." in first and second not in "=," and _encloses_value(tokens, index)
        )
        has_region = "." in first and list(tokens[index + 2 : index + 4]) == ["{", "}"]
        opens = (
            has_operands
            or has_region
            or (ends_block and ("." in first or first in _UNPREFIXED_OPERATIONS))
        )
    else:
        opens = first == BLOCK or first[0] == '"'
    return Role.OPENS if opens else None


def _follows_region_list(tokens: Tokens, brace: int) -> bool:
    """The generic form has its attributes there, whatever their names: `}) {vm.yield} : ...`."""
    is_first = brace == 2 and list(tokens[:2]) == ["}", ")"]
    return is_first and list(tokens[brace + 2 : brace + 4]) == ["}", ":"]


def _in_region_list(tokens: Tokens, brace: int) -> bool:
    """For `{}`: whether it is among the regions of the generic form, `({}, {})`."""
    while list(tokens[max(brace - 3, 0) : brace]) == ["{", "}", ","]:
        brace -= 3
    before = list(tokens[max(brace - 2, 0) : brace])
    return before[-1:] == ["("] or (before == ["}", ","] and "[" not in tokens[:brace])


def _encloses_value(tokens: Tokens, brace: int) -> bool:
    depth = 0
    for token in tokens[brace : brace + _LONGEST_LOOK_AHEAD]:
        depth += (token == "{") - (token == "}")
        if token == VALUE or depth == 0:
            return token == VALUE
    return False


def _splits(tokens: Tokens, first: int, index: int, inline: bool) -> bool:
    token, before = tokens[index], tokens[index - 1]
    if before == ":" and tokens[first] == BLOCK:
        return True
    if before in (",", "=", ":", "->"):
        return False
    if token == VALUE:
        name_index = _after_results(tokens, index)
        return name_index is not None and _is_operation_name(token_at(tokens, name_index))
    if token == BLOCK:
        return inline and token_at(tokens, index + 1) == ":"
    return inline and (token == "return" or _is_operation_name(token))


def _confirms_region(_head: str, _in_brackets: bool, following: Piece | None) -> bool:
    return following is None or following.opening.in_region


LEXICON = Lexicon(MASKER.mask, _TOKEN, _classify, _brace_role, _splits, _confirms_region)
