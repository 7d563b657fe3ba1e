"""What the custom directives of StableHLO, Triton and flang read, written as in `directives.py`."""

from __future__ import annotations

_FUNCTION = "`(` list(a-type) `)` `->` one-of(`(` type($last) `)` | type($last))"
_RESULT_OR_FUNCTION = f"one-of({_FUNCTION} | type($last))"


def _localized(keyword: str, variable: str) -> str:
    member = f"(`byref`)? symbol (attribute)? ${variable} `->` untyped-arg"
    return f"`{keyword}` `(` some({member}) `:` some(type(${variable})) `)`"


DEFINITIONS = {
    "fir.Cases": "some(attribute `,` oilist($0 `,`) "
    "successor (`(` some($1) `:` some(type($1)) `)`)?)",
    "fir.Coordinates": "some(one-of($0 | word | string))",
    "fir.IndirectCall": "$0 `(` list($0) `)`",
    "fir.Locality": f"oilist({_localized('local', '0')} | {_localized('reduce', '1')})",
    "fir.Reductions": "some(attribute `->` $0 `:` type($0))",
    "hlfir.DesignatorComplexPart": "(one-of(`real` | `imag`))?",
    "hlfir.DesignatorIndices": "(`(` some($0 (`:` $0 `:` $0)?) `)`)?",
    "stablehlo.ComplexOpType": _RESULT_OR_FUNCTION,
    "stablehlo.PairwiseOpType": "some(type($1))",
    "stablehlo.Reduced": "some(`(` $0 `init` `:` $1 `)`)",
    "stablehlo.Reducer": "oilist(`(` typed-arg `,` typed-arg `)`) $0",
    "stablehlo.SameOperandsAndResultType": _RESULT_OR_FUNCTION,
    "stablehlo.SelectOpType": f"one-of({_FUNCTION} | a-type `,` type($last))",
    "stablehlo.TupleOpType": "type($last)",
    "stablehlo.VariadicOperandWithAttribute": "oilist($0 `,`)",
    "stablehlo.VariadicSameOperandsAndResultType": _RESULT_OR_FUNCTION,
    "ttng.BarriersAndPreds": "oilist(`,` $0 `[` $1 `]`)",
    "ttng.Token": "(`[` ($0)? `]`)?",
}
