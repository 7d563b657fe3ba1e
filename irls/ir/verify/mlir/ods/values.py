"""Holds the types of operands and results to their conditions, alone and together."""

from __future__ import annotations

from irls.ir.graph import Operation, Use
from irls.ir.mlir.formats import group_name
from irls.ir.mlir.forms import MlirForm
from irls.ir.mlir.result_types import Written, read_type
from irls.ir.mlir.roles import roles_in_order
from irls.ir.models.conditions import AGREEMENTS, Node, is_name
from irls.ir.spelled_types import SpelledTypes
from irls.ir.types import Type
from irls.ir.verify.checking import Surroundings
from irls.ir.verify.mlir.comparing import kind_of
from irls.ir.verify.mlir.ods.attributes import attribute_named
from irls.ir.verify.mlir.ods.evaluation import Evaluator, Group
from irls.ir.verify.mlir.ods.layout import formats_of
from irls.ir.verify.mlir.ods.mismatches import Typed, disagreement, wrong_type
from irls.ir.verify.mlir.ods.requirements import Leeway, Requirements, condition
from irls.ir.verify.mlir.ods.subjects import dialect_name
from irls.ir.verify.mlir.wording import quoted
from irls.syntax.problem import Problem
from irls.text.memos import memo


@memo(8192)
def _fails(text: str, type_: Type, leeway: Leeway, dialect: str) -> bool:
    node = condition(text)
    may_be_lifted = leeway is Leeway.AKIN and kind_of(type_) == "vector"
    candidates = (type_, type_.scalar) if may_be_lifted else (type_,)
    if any(Evaluator(leeway).holds(node, one) is not False for one in candidates):
        return False
    # The types of a dialect that ODS does not speak of may be let in by C++.
    foreign = dialect_name(type_.scalar)
    prefix = foreign.partition(".")[0] if foreign else None
    return prefix in (None, f"!{dialect}") or f"{prefix}." in text or is_name(node)


class Values:
    def __init__(self, op: Operation, form: MlirForm, needs: Requirements, around: Surroundings):
        self._op = op
        self._form = form
        self._needs = needs
        self._around = around
        self._leeway = needs.leeway(around)
        self._custom = frozenset() if form.generic else formats_of(op.model).custom
        self._operands = [
            Typed(use.role, use.value.type, use.value.spelling, quoted(use.value.name), use)
            for use in op.operands
        ]
        self._results = self._read_results()
        self._all = self._operands + self._results

    def _read_results(self) -> list[Typed]:
        op = self._op
        found = [(value.type, value.spelling) for value in op.results]
        if not found and self._form.explained:
            types, slots = SpelledTypes(read_type, self._around.alias), op.statement.slots
            rules = self._form.result_types
            if self._form.generic or all(type(rule) is Written for rule in rules):
                found = [types[rule(slots, op.operands, types)] for rule in rules]
        roles = roles_in_order(op.model.results, len(found), None, False)
        return [
            Typed(
                roles[i] if roles else None, *one, place=i, label=self._result_label(i, len(found))
            )
            for i, one in enumerate(found)
        ]

    def _result_label(self, index: int, count: int) -> str:
        if self._op.results:
            return quoted(self._op.results[index].name)
        return f"result {index}" if count > 1 else "the result"

    def check_each(self) -> Problem | None:
        for one in self._all:
            if self._is_refused(one.role, one) and self._is_to_blame(one):
                return wrong_type(
                    self._op, one, condition(self._needs.types[one.role or ""]), self._leeway
                )
        return None

    def check_together(self) -> Problem | None:
        evaluator = Evaluator(
            self._leeway,
            self._named,
            [one.type for one in self._operands],
            [one.type for one in self._results],
        )
        for node in self._needs.holds:
            if self._can_judge(node) and evaluator.holds(node) is False:
                return disagreement(self._op, self._all, node, evaluator)
        return None

    def _is_refused(self, role: str | None, one: Typed) -> bool:
        if (text := self._needs.types.get(role or "")) is None:
            return False
        leeway = self._leeway
        if leeway is Leeway.AKIN and self._is_implied(one):
            leeway = Leeway.NEW_WORDS
        return _fails(text, one.type, leeway, self._op.name.partition(".")[0])

    def _is_implied(self, one: Typed) -> bool:
        """A release that let it have other types would have to write them, in another form."""
        if one.use is None or one.use.written is not None or not self._form.explained:
            return False
        if any(one.role in node.names for node in self._needs.holds):
            return False
        written = (other for other in self._all if other.use is None or other.use.written)
        may_be_derived = any(other.type is one.type for other in written)
        return not (may_be_derived or formats_of(self._op.model).ends_freely)

    def _is_to_blame(self, one: Typed) -> bool:
        """A parser or a directive in C++ may take the operands in any order."""
        if one.use is None or (self._form.explained and one.role not in self._custom):
            return True
        if self._is_among_types(one.use):
            return False
        roles = set(map(group_name, self._op.model.operands))
        if self._form.explained:
            # The directive may also have been matched to an optional group that it stands next to.
            empty = formats_of(self._op.model).typed - {other.role for other in self._operands}
            roles &= self._custom | empty
        if all(self._is_refused(role, one) for role in roles):
            return True
        is_needed = one.role in self._op.model.operands and not self._form.explained
        return is_needed and all(self._is_refused(one.role, other) for other in self._operands)

    def _is_among_types(self, use: Use) -> bool:
        """There a name may only tie a result to an operand, as in `-> %buffer as tensor<4xf32>`."""
        start = next((node.start for node in self._form.nodes if node.text in (":", "->")), None)
        offset = next(name.offset for name in self._form.names if name.slot == use.where)
        return start is not None and start < offset

    def _can_judge(self, node: Node) -> bool:
        operands = set(map(group_name, self._op.model.operands))
        named = operands.intersection(node.names)
        if self._form.explained:
            has_roles = all(one.role for one in self._operands)
            return not named or (has_roles and named.isdisjoint(self._custom))
        return not named or (named == operands and node.word in AGREEMENTS)

    def _named(self, name: str) -> object:
        model = self._op.model
        marked = next((m for m in (*model.operands, *model.results) if group_name(m) == name), None)
        if marked is None:
            return attribute_named(self._op, name, self._around)
        types = [one.type for one in self._all if one.role == name]
        if marked[-1] in "*?":
            is_told = marked in model.operands or any(one.role for one in self._results)
            return Group(types) if is_told else None
        return types[0] if types else None
