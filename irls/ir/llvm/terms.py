"""Reads LLVM IR's types, constants, attributes and metadata, by `grammar/llvm_terms.lark`."""

from __future__ import annotations

from itertools import pairwise

from irls.ir import attributes, metadata, types
from irls.ir.attributes import UNIT, Applied, Dictionary, List, Number, Pair, String, Typed
from irls.ir.term_reader import TermReader, UnreadableError, is_too_large, unread
from irls.ir.terms import Aliases, Term
from irls.ir.types import Alias, Keyword, Opaque, Pointer, Type, as_type
from irls.syntax.language import Language
from irls.syntax.names import canonical
from irls.text.memos import memo

_FLOATS = {
    "half": types.Float("f16", 16),
    "bfloat": types.Float("bf16", 16),
    "float": types.Float("f32", 32),
    "double": types.Float("f64", 64),
    "x86_fp80": types.Float("f80", 80),
    "fp128": types.Float("f128", 128),
    "ppc_fp128": types.Float("ppc_fp128", 128),
}
_WORDS: dict[str, Term] = {**_FLOATS, "ptr": Pointer(0), "true": Number(1), "false": Number(0)}
_ADDRESS_SPACE = Keyword("addrspace")
_KEYWORD_RESULTS = (types.VOID, Keyword("token"), Keyword("x86_amx"), Keyword("x86_mmx"))


@memo(16384)
def read(text: str) -> Term:
    """A list without brackets is a `List`, and no text at all is `UNIT`."""
    if is_too_large(text):
        return unread(text)
    reader = _Reader(text)
    # Most types are one word, and many files never need the grammar.
    if reader.shape.isidentifier():
        return reader.word(text)
    try:
        members = reader.members()
    except UnreadableError:
        return Opaque("", reader.tokens())
    return members[0] if len(members) == 1 else List(members, "")


def definition(term: Term, aliases: Aliases) -> Term:
    """What a `%name` or a `!12` stands for. Anything else stands for itself."""
    text = aliases(term.name) if isinstance(term, types.Named | metadata.Reference) else None
    return term if text is None else read(text)


def read_attributes(text: str, aliases: Aliases) -> Dictionary:
    """A list such as `nounwind align 8 memory(read) #0`, with its groups written out.

    The name of a string attribute keeps its quotes, so that it is never taken for a keyword.
    """
    own, groups = _attributes(text)
    if not groups:
        return own
    return _merged(own, *(_attributes((aliases(name) or "").strip("{} "))[0] for name in groups))


@memo(4096)
def _merged(*lists: Dictionary) -> Dictionary:
    return Dictionary.of({name: value for one in lists for name, value in one.entries})


@memo(4096)
def _attributes(text: str) -> tuple[Dictionary, list[str]]:
    term = read(text)
    items = (term.type, term.value) if isinstance(term, Typed) else term.listed
    if isinstance(term, Opaque):
        items = term.parameters
    entries: dict[str, Term] = {}
    for item, following in pairwise((*items, UNIT)):
        key = item
        value: Term = following if isinstance(following, Number) else UNIT
        if isinstance(item, Applied):
            key, value = item.head, item.arguments
        elif isinstance(item, Pair):
            key, value = item.key, item.value
        if key.word is not None:
            entries[f'"{key.word}"' if isinstance(key, String) else key.word] = value
    return Dictionary.of(entries), [item.name for item in items if isinstance(item, Alias)]


def spell(type_: Type) -> str | None:
    """As LLVM prints it. None if a part of it is not understood."""
    match type_:
        case Keyword(name) | types.Named(name):
            return name
        case types.Integer(bits):
            return f"i{bits}"
        case types.Float():
            return next(name for name, one in _FLOATS.items() if one is type_)
        case Pointer(str(name)):
            return f'ptr addrspace("{name}")'
        case Pointer(space):
            return f"ptr addrspace({space})" if space else "ptr"
        case types.Array(length, element) if inside := spell(element):
            return f"[{length} x {inside}]"
        case types.Shaped(_, (length,), scalable, element) if inside := spell(element):
            return f"<{'vscale x ' * len(scalable)}{length} x {inside}>"
        case types.Struct(_, members, packed) if members is not None:
            spelled = list(map(spell, members))
            inside = f"{{ {', '.join(filter(None, spelled))} }}" if members else "{}"
            return None if None in spelled else f"<{inside}>" if packed else inside
    return None


class _Reader(TermReader):
    language = Language.LLVM

    def sequence(self, *terms: Term) -> Term:
        # `distinct !{}` and `c"text"`.
        terms = tuple(term for term in terms if term.fields not in (("distinct",), ("c",))) or terms
        if len(terms) == 2 and isinstance(terms[0], Type):
            return Typed(terms[1], terms[0])
        return terms[0] if len(terms) == 1 else List(terms, "")

    def word(self, text: str) -> Term:
        if text[0] == "i" and text[1:].isdecimal() and len(text) < 10:
            return types.Integer(int(text[1:]), "")
        if text.startswith("u0x"):
            return self.number(text[1:])
        return _WORDS.get(text) or Keyword(text)

    def name(self, text: str) -> Term:
        if text[0] in "!#":
            return metadata.Reference(text) if text[0] == "!" else Alias(text)
        name = canonical(text)
        return types.Named(name) if text[0] == "%" else attributes.Symbol((name,))

    def pair(self, key: Term, value: Term) -> Term:
        return Pair(key, value)

    def applied(self, head: Term, *arguments: Term) -> Term:
        if isinstance(head, Keyword) and head.name[0] == "!":
            return metadata.Node(head.name, arguments)
        if head.word == "target":
            return Opaque("target", arguments)
        if head in _KEYWORD_RESULTS or (isinstance(head, Type) and not isinstance(head, Keyword)):
            return types.Function(arguments, (head,))
        return Applied(head, List(arguments, "("))

    def space(self, number: Term) -> Term:
        return Applied(_ADDRESS_SPACE, List((number,), "("))

    def spaced(self, term: Term, space: Applied) -> Term:
        return self.pointer(term, space) if isinstance(term, Pointer) and not term.space else space

    def pointer(self, _pointee: Term, space: Applied | None) -> Term:
        number = space.arguments.members[0] if space else UNIT
        return Pointer(number.integer or number.word or 0)

    def array(self, length: str, element: Term) -> Term:
        return types.Array(self._length(length), as_type(element))

    def vector(self, vscale: str | None, length: str, element: Term) -> Term:
        scalable = (0,) if vscale else ()
        return types.Shaped("vector", (self._length(length),), scalable, as_type(element), ())

    def _length(self, text: str) -> int:
        if (length := self.number(text).integer) is None or length < 0:
            raise UnreadableError
        return length

    def braces(self, *members: Term, packed: bool = False) -> Term:
        if all(isinstance(member, Type) for member in members):
            return types.Struct(None, tuple(map(as_type, members)), packed)
        return List(members, "{")

    def packed(self, *members: Term) -> Term:
        return self.braces(*members, packed=True)

    def aggregate(self, *members: Term) -> Term:
        return List(members, "[")

    def node(self, *operands: Term) -> Term:
        return metadata.Node("", operands)
