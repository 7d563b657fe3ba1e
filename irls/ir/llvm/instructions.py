"""Reads the operands and the result type of each LLVM instruction and constant expression.

Roles have the names that MLIR's `llvm` dialect gives them, where it has one.
"""

from __future__ import annotations

from collections.abc import Callable

from irls.ir import spelled_types
from irls.ir.form import ParameterForm, SignatureForm
from irls.ir.llvm import result_types
from irls.ir.llvm.cursor import Cursor, starts_type
from irls.ir.llvm.form import Kind, LlvmForm, OperandForm, Source
from irls.ir.models.operation import Models
from irls.ir.spelled_types import TypeRule
from irls.syntax.llvm import keywords
from irls.syntax.masking import NUMBER, SYMBOL, VALUE
from irls.syntax.pieces import words
from irls.syntax.statement import Fragment
from irls.syntax.templates import Node, split_list

_CONSTANT_NESTING_LIMIT = 30

# Instructions whose operands are all written `type value`, with the roles of those.
_TYPED_OPERANDS = {
    "store": ("value", "addr"),
    "select": ("condition", "trueValue", "falseValue"),
    "freeze": ("val",),
    "fneg": ("operand",),
    "resume": ("value",),
    "extractelement": ("vector", "position"),
    "insertelement": ("vector", "value", "position"),
    "shufflevector": ("v1", "v2", "mask"),
    "extractvalue": ("container",),
    "insertvalue": ("container", "value"),
    "cmpxchg": ("ptr", "cmp", "val"),
    "atomicrmw": ("ptr", "val"),
}
_FLAGLESS = (keywords.TERMINATORS - words("invoke callbr")) | words("fence catchpad cleanuppad")


class InstructionReader:
    def __init__(self, form: LlvmForm, cursor: Cursor, models: Models, depth: int = 0) -> None:
        """`depth` counts the constant expressions around this one."""
        self._form = form
        self._cursor = cursor
        self._models = models
        self._depth = depth
        self._flags: Fragment | None = None
        form.types, form.strays = cursor.types, cursor.strays

    def read(self, opcode: str) -> None:
        self._form.opcode = opcode
        if not self._depth and opcode not in _FLAGLESS:
            cursor, first = self._cursor, self._cursor.index
            self._flags = cursor.skip_to_type()
            self._form.flags = cursor.nodes[first : cursor.index]
        if opcode in _TYPED_OPERANDS:
            self._typed_operands(opcode)
        elif opcode in keywords.BINARY or opcode in ("icmp", "fcmp"):
            self._binary(opcode)
        elif opcode in keywords.CASTS:
            self.typed("arg")
            self._cursor.expect("to")
            self._gives(spelled_types.written(self._cursor.type()))
        elif opcode not in ("unreachable", "fence"):
            _READERS[opcode](self)
        self._trailer()

    def _gives(self, rule: TypeRule) -> None:
        self._form.result_type = rule

    def operand(
        self, role: str | None, type_: Fragment | None, cursor: Cursor | None = None
    ) -> None:
        nodes = (cursor or self._cursor).value()
        first, shape = nodes[0], self._form.shape
        if first.text in (VALUE, SYMBOL):
            source = Source.LOCAL if first.text == VALUE else Source.GLOBAL
            self._form.operands.append(OperandForm(role, source, first.slot, type_, None, nodes))
            return
        text = Fragment(shape, first.start, nodes[-1].end)
        expression = None
        if first.text in keywords.CONSTANT_OPCODES and self._depth < _CONSTANT_NESTING_LIMIT:
            expression = LlvmForm(self._models.op(f"ll.{first.text}"), shape, nodes)
            expression.words = frozenset(node.text for node in nodes[1:-1])
            expression.flags = nodes[1:-1]
            inside = Cursor(nodes[-1].children, shape, nodes[-1])
            InstructionReader(expression, inside, self._models, self._depth + 1).read(first.text)
        self._form.operands.append(
            OperandForm(role, Source.CONSTANT, text, type_, expression, nodes)
        )

    def typed(self, role: str | None, cursor: Cursor | None = None) -> Fragment:
        cursor = cursor or self._cursor
        type_ = cursor.type()
        self.operand(role, type_, cursor)
        return type_

    def _label(self, cursor: Cursor | None = None) -> None:
        cursor = cursor or self._cursor
        cursor.expect("label")
        self._block(cursor)

    def _block(self, cursor: Cursor) -> None:
        if cursor.peek() != VALUE:
            raise cursor.expected("a block")
        self._form.successors.append(cursor.take().slot)

    def _labels(self) -> None:
        inside = self._cursor.inside(self._cursor.expect("["))
        while inside.peek():
            self._label(inside)
            if inside.peek():
                inside.expect(",")

    def _more_operands(self) -> bool:
        """Takes a comma if a type follows it, rather than `align` or metadata."""
        cursor = self._cursor
        ahead = 2 if cursor.peek(1) == "inrange" else 1
        follows = cursor.peek(ahead) and starts_type(cursor.nodes[cursor.index + ahead])
        return bool(follows) and cursor.skip(",")

    def _trailer(self) -> None:
        """Keywords, numbers and metadata may follow the operands, but no other operand."""
        cursor = self._cursor
        self._form.trailer = cursor.nodes[cursor.index :]
        while cursor.peek():
            if cursor.peek() in (VALUE, SYMBOL, "["):
                raise cursor.expected("`,` or the end of the instruction")
            node = cursor.take()
            if node.text == "align" and cursor.peek() == NUMBER:
                self._attribute("alignment", cursor.take())
            elif node.text[0] == "!" and len(node.text) > 1:
                first = cursor.index
                cursor.skip("distinct")
                cursor.value()
                self._form.attributes[node.text] = cursor.since(first) or Fragment("", 0, 0)

    def _attribute(self, name: str, first: Node, last: Node | None = None) -> None:
        self._form.attributes[name] = Fragment(self._form.shape, first.start, (last or first).end)

    def _typed_operands(self, opcode: str) -> None:
        cursor, types = self._cursor, []
        for index, role in enumerate(_TYPED_OPERANDS[opcode]):
            if index:
                cursor.expect(",")
            types.append(self.typed(role))
        if opcode.endswith("value"):
            first = cursor.index + 1
            while cursor.peek() == "," and cursor.peek(1) == NUMBER:
                cursor.index += 2
            if cursor.index < first:
                raise cursor.expected("an index")
            self._attribute("position", cursor.nodes[first], cursor.nodes[cursor.index - 1])
        if opcode not in keywords.VOID_OPCODES:
            self._gives(result_types.of(opcode, types, self._form.attributes.get("position")))

    def _binary(self, opcode: str) -> None:
        type_ = self.typed("lhs")
        self._cursor.expect(",")
        self.operand("rhs", self._cursor.type() if self._depth else type_)
        self._gives(result_types.of(opcode, [type_], None))

    def alloca(self) -> None:
        self._form.attributes["elem_type"] = self._cursor.type()
        if self._more_operands():
            self.typed("arraySize")
        nodes = self._cursor.nodes[self._cursor.index :]
        space = next((i for i, node in enumerate(nodes[:-1]) if node.text == "addrspace"), None)
        shape = self._form.shape
        fragment = (
            None if space is None else Fragment(shape, nodes[space].start, nodes[space + 1].end)
        )
        self._gives(result_types.pointer_in(fragment))

    def load(self) -> None:
        self._gives(spelled_types.written(self._cursor.type()))
        self._cursor.expect(",")
        self.typed("addr")

    def getelementptr(self) -> None:
        self._form.attributes["elem_type"] = self._cursor.type()
        self._cursor.expect(",")
        types = [self.typed("base")]
        while self._more_operands():
            types.append(self.typed("indices"))
        self._gives(result_types.of("getelementptr", types, None))

    def phi(self) -> None:
        cursor = self._cursor
        self._form.kind = Kind.PHI
        # No array type has a comma of its own, so this is already the first pair.
        if cursor.peek() == "[" and len(split_list(cursor.nodes[cursor.index].children)) > 1:
            raise cursor.expected("a type")
        type_ = cursor.type()
        self._gives(spelled_types.written(type_))
        while cursor.peek() == "[":
            inside = cursor.inside(cursor.take())
            self.operand("incoming", type_, inside)
            inside.expect(",")
            self._block(inside)
            if inside.peek():
                raise inside.expected("`]`")
            if "[" in (cursor.peek(), cursor.peek(1)):
                cursor.expect(",")

    def ret(self) -> None:
        type_ = self._cursor.type()
        if self._form.shape[type_.start : type_.end] != "void":
            self.operand("arg", type_)

    def br(self) -> None:
        if self._cursor.peek() != "label":
            self.typed("condition")
            self._cursor.expect(",")
            self._label()
            self._cursor.expect(",")
        self._label()

    def switch(self) -> None:
        self.typed("value")
        self._cursor.expect(",")
        self._label()
        inside = self._cursor.inside(self._cursor.expect("["))
        while inside.peek():
            self.typed("case_values", inside)
            inside.expect(",")
            self._label(inside)

    def indirectbr(self) -> None:
        self.typed("addr")
        self._cursor.expect(",")
        self._labels()

    def va_arg(self) -> None:
        self.typed("arg")
        self._cursor.expect(",")
        self._gives(spelled_types.written(self._cursor.type()))

    def landingpad(self) -> None:
        cursor = self._cursor
        self._gives(spelled_types.written(cursor.type()))
        cursor.skip("cleanup")
        while cursor.skip("catch") or cursor.skip("filter"):
            self.typed("clauses")

    def call(self) -> None:
        cursor, form = self._cursor, self._form
        first = cursor.index
        returned = cursor.type()
        if cursor.nodes[cursor.index - 1].text == "(" and cursor.peek(-2) not in (
            "addrspace",
            "target",
        ):
            returned = Fragment(
                form.shape, cursor.nodes[first].start, cursor.nodes[cursor.index - 2].end
            )
        callee = cursor.index
        self.operand("callee", None)
        form.attributes["callee"] = cursor.since(callee) or returned
        parameters = self._arguments(cursor.inside(cursor.expect("(")), "args")
        results = []
        if form.shape[returned.start : returned.end] != "void":
            self._gives(spelled_types.written(returned))
            results = [ParameterForm(returned, self._flags)]
        form.signature = SignatureForm(parameters, results)
        first = cursor.index
        while cursor.peek() not in ("", ",", "[", "to", VALUE):
            cursor.take()
        if function_attributes := cursor.since(first):
            form.attributes["function_attributes"] = function_attributes
        if cursor.peek() == "[":
            form.bundles = cursor.take()
            for node in form.bundles.children:
                if node.text == "(":
                    self._arguments(cursor.inside(node), "bundles")

    def _arguments(self, cursor: Cursor, role: str) -> list[ParameterForm]:
        parameters = []
        while cursor.peek() and cursor.peek() != "...":
            first = cursor.index
            type_ = cursor.type()
            attributes = None
            if cursor.nodes[first].text in ("metadata", "label"):
                while cursor.peek() not in ("", ","):
                    cursor.take()
                text = cursor.since(first) or type_
                nodes = cursor.nodes[first + 1 : cursor.index]
                self._form.operands.append(
                    OperandForm(role, Source.CONSTANT, text, type_, None, nodes)
                )
            else:
                attributes = cursor.skip_to_value()
                self.operand(role, type_, cursor)
            parameters.append(ParameterForm(type_, attributes))
            if cursor.peek():
                cursor.expect(",")
        if cursor.peek():
            self._form.ellipsis = cursor.take()
            cursor.strays += cursor.nodes[cursor.index :]
        return parameters

    def invoke(self) -> None:
        self.call()
        self._cursor.expect("to")
        self._label()
        self._cursor.expect("unwind")
        self._label()

    def callbr(self) -> None:
        self.call()
        self._cursor.expect("to")
        self._label()
        self._labels()

    def _pad(self, keyword: str) -> None:
        self._cursor.expect(keyword)
        self.operand("pad", None)

    def _unwind(self) -> None:
        self._cursor.expect("unwind")
        if self._cursor.skip("to"):
            self._cursor.expect("caller")
        else:
            self._label()

    def catchswitch(self) -> None:
        self._pad("within")
        self._labels()
        self._unwind()
        self._gives(spelled_types.fixed("token"))

    def funclet_pad(self) -> None:
        self._pad("within")
        self._arguments(self._cursor.inside(self._cursor.expect("[")), "args")
        self._gives(spelled_types.fixed("token"))

    def catchret(self) -> None:
        self._pad("from")
        self._cursor.expect("to")
        self._label()

    def cleanupret(self) -> None:
        self._pad("from")
        self._unwind()


_READERS: dict[str, Callable[[InstructionReader], None]] = {
    "alloca": InstructionReader.alloca,
    "br": InstructionReader.br,
    "call": InstructionReader.call,
    "callbr": InstructionReader.callbr,
    "catchpad": InstructionReader.funclet_pad,
    "catchret": InstructionReader.catchret,
    "catchswitch": InstructionReader.catchswitch,
    "cleanuppad": InstructionReader.funclet_pad,
    "cleanupret": InstructionReader.cleanupret,
    "getelementptr": InstructionReader.getelementptr,
    "indirectbr": InstructionReader.indirectbr,
    "invoke": InstructionReader.invoke,
    "landingpad": InstructionReader.landingpad,
    "load": InstructionReader.load,
    "phi": InstructionReader.phi,
    "ret": InstructionReader.ret,
    "switch": InstructionReader.switch,
    "va_arg": InstructionReader.va_arg,
}
