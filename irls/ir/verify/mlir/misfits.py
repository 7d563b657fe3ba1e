"""Words what keeps an operation's text from fitting its format."""

from __future__ import annotations

from irls.ir.graph import Operation
from irls.ir.mlir.fitting import Miscount
from irls.ir.mlir.matching import A_TYPE, AN_ATTRIBUTE, AN_OPERAND, Match, Tokens
from irls.ir.mlir.steps import Instruction, Step
from irls.ir.verify.mlir.keywords import Misspelling
from irls.ir.verify.mlir.slips import Failure, Kind, Slip
from irls.ir.verify.mlir.wording import counted, quoted
from irls.syntax.masking import ALIAS, NUMBER, STRING, SYMBOL
from irls.syntax.problem import Problem, Repair
from irls.syntax.templates import describe
from irls.text.span import Edit, Span

_MOST_CHOICES = 6
_STAND_INS = {AN_OPERAND: "an operand", A_TYPE: "a type", AN_ATTRIBUTE: "an attribute"}
_MASKS = {NUMBER: "a number", STRING: "a string", SYMBOL: "a symbol", ALIAS: "an alias"}
_STEPS = {
    Step.OPERAND: "an operand",
    Step.ARGUMENT: "the name of an argument",
    Step.TYPE: "a type",
    Step.ATTRIBUTE: "an attribute",
    Step.WORD: "a keyword",
    Step.REGION: "a region",
    Step.SUCCESSOR: "a block",
    Step.DONE: "nothing more",
}
_EXTRAS = {Kind.EXTRA_OPERAND: "operand", Kind.EXTRA_TYPE: "type"}


def of_miscount(op: Operation, wrong: Miscount, match: Match) -> Problem:
    group = "" if wrong.role == "operands" or wrong.role[0] == "_" else f" as `{wrong.role}`"
    operands, types = counted(wrong.operands, "operand"), counted(wrong.types, "type")
    ranges = match.types.get(wrong.role)
    span = op.statement.span_between(ranges[0][0], ranges[-1][1]) if ranges else op.name_span
    message = f"`{op.name}` is given {operands}{group}, but {types}"
    return Problem("invalid-operation", message, span)


def of_misspelling(op: Operation, wrong: Misspelling) -> Problem:
    span = op.statement.span_of(wrong.word)
    repair = Repair(f"Change it to `{wrong.meant}`", (Edit(span, wrong.meant),))
    return Problem("invalid-operation", wrong.message, span, (), repair)


def of_failure(op: Operation, tokens: Tokens, failed: Failure, prefix: str = "") -> Problem:
    choices = _choices(failed.expected) or "a dictionary of attributes"
    message = f"{prefix}`{op.name}` expects {choices} {_place(op, tokens, failed.token)}"
    return Problem("invalid-operation", message, _span(op, tokens, failed.token))


def of_slips(op: Operation, tokens: Tokens, found: list[Slip]) -> Problem:
    fewest = min(len(one.wanted) for one in found)
    found = [one for one in found if len(one.wanted) == fewest]
    slip = found[0]
    span = _span(op, tokens, slip.first)
    if slip.wanted:
        wanted = _either([" and ".join(map(_noun, one.wanted)) for one in found])
        place = _place(op, tokens, slip.first, is_replaced=slip.stop > slip.first)
        message = f"`{op.name}` expects {wanted} {place}"
    else:
        nodes = [node for node in tokens.nodes[slip.first : slip.stop] if node.text != ","]
        nodes = nodes or [tokens.nodes[slip.first]]
        span = op.statement.span_of(nodes[0], nodes[-1])
        text = quoted(op.statement.text_of(nodes[0], nodes[-1]))
        noun = _EXTRAS.get(slip.kind)
        message = f"`{op.name}` has no place for {f'another {noun}, {text}' if noun else text} here"
    repair = _repair(op, tokens, slip) if len({one.wanted for one in found}) == 1 else None
    return Problem("invalid-operation", message, span, (), repair)


def _repair(op: Operation, tokens: Tokens, slip: Slip) -> Repair | None:
    if slip.kind in _EXTRAS or not _STAND_INS.keys().isdisjoint(slip.wanted):
        return None
    statement, nodes = op.statement, tokens.nodes
    if slip.wanted and slip.stop > slip.first:
        edit = Edit(statement.span_of(nodes[slip.first]), slip.wanted[0])
        return Repair(f"Change it to `{edit.text}`", (edit,))
    if not slip.wanted:
        edit = Edit(statement.span_of(nodes[slip.first]), "")
        return Repair(f"Remove the `{nodes[slip.first].text}`", (edit,))
    before = nodes[slip.first - 1] if slip.first else op.form.nodes[0]
    end = before.start + 1 if before.is_group else before.end
    (text,) = slip.wanted
    edit = Edit(statement.span_between(end, end), text if text == "," else f" {text}")
    return Repair(f"Insert `{text}`", (edit,))


def _noun(text: str) -> str:
    return _STAND_INS.get(text, f"`{text}`")


def _choices(expected: list[Instruction]) -> str:
    return _either(
        [
            _MASKS.get(text, f"`{text}`") if step is Step.LITERAL else _STEPS[step]
            for step, text in expected
            if step in _STEPS or (step is Step.LITERAL and text not in ("|", "-"))
        ]
    )


def _either(choices: list[str]) -> str:
    unique = list(dict.fromkeys(choices))
    if len(unique) > _MOST_CHOICES:
        unique[_MOST_CHOICES - 1 :] = ["another clause"]
    return " or ".join(filter(None, (", ".join(unique[:-1]), *unique[-1:])))


def _place(op: Operation, tokens: Tokens, index: int, is_replaced: bool = True) -> str:
    if index == len(tokens.nodes):
        return "before it ends"
    node = tokens.nodes[index]
    is_short = node.slot >= 0 and node.text in (AN_OPERAND, SYMBOL, NUMBER, ALIAS)
    found = quoted(op.statement.text_of(node)) if is_short else describe(node)
    return f"here, not {found}" if is_replaced else f"before {found}"


def _span(op: Operation, tokens: Tokens, index: int) -> Span:
    if not tokens.nodes:
        return op.name_span
    node = tokens.nodes[min(index, len(tokens.nodes) - 1)]
    is_word = node.text[0].isalpha() or node.text[0] in "!#-"
    return op.statement.span_between(node.start, node.end if is_word else node.start + 1)
