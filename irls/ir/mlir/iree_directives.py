"""What IREE's custom directives read, written as in `directives.py`."""

from __future__ import annotations

DIALECTS = frozenset(
    (
        *("flow", "stream", "hal", "vm", "util", "iree_tensor_ext", "iree_linalg_ext"),
        *("iree_encoding", "hal_inline", "hal_loader", "io_parameters"),
    )
)


def _sizes(variable: str) -> str:
    return f"(`{{` some(${variable}) `}}`)?"


def _sized(typed: str, sizes: str) -> str:
    return f"type(${typed}) {_sizes(sizes)}"


def _encoding(dimensions: str) -> str:
    return f"(a-type {_sizes(dimensions)} `in`)?"


def _result(typed: str) -> str:
    """A type, or the operand whose storage the result takes over, with any other type after it."""
    return f"one-of((mention `as`)? type(${typed}) | tied-type(${typed}))"


def _results(one: str) -> str:
    return f"one-of(`(` list({one}) `)` | {one})"


def _shaped_results(typed: str, sizes: str) -> str:
    return _results(f"{_result(typed)} {_sizes(sizes)}")


def _parameter(scope: str, key: str) -> str:
    return f"(one-of({scope} | string) `::`)? one-of({key} | string)"


def _rows(row: str, **shared: str) -> str:
    """Each row after the first only names the `shared` operands again."""
    first = row.format(**shared)
    again = {name: "a-type" if name == "type" else "mention" for name in shared}
    return f"{first} oilist(`,` {row.format(**again)})"


_ARGUMENTS = "`(` list(typed-arg attr-dict) `)`"
_RETURNING = f"{_ARGUMENTS} (`->` {_results('a-type')})?"
_CAPTURES = f"`(` list($0 `as` annotated-arg `:` {_sized('0', '2')}) `)`"
_BINDINGS = "list(`(` $0 `:` type($0) `)` `[` $2 `,` $3 `]`)"
_SHARED_SIZE = "`:` {type} `{{` {size} `}}`"


def _gathering(span: str) -> str:
    row = f"{_parameter('{scope}', '$1')} `[` $2 `]` `->` {{target}} `[` {span} `]` {_SHARED_SIZE}"
    return _rows(row, scope="$0", target="$3", type="type($3)", size="$5")


def _scattering(span: str, scope: int) -> str:
    place = f"{_parameter('{scope}', f'${scope + 1}')} `[` ${scope + 2} `]`"
    row = f"{{source}} `[` {span} `]` {_SHARED_SIZE} `->` {place}"
    return _rows(row, source="$0", type="type($0)", size="$2", scope=f"${scope}")


DEFINITIONS = {
    "AsyncParameterGatherOperations": _gathering("$6 `to` $7 `for` $8"),
    "AsyncParameterScatterOperations": _scattering("$3 `to` $4 `for` $5", scope=6),
    "Bindings": _BINDINGS,
    "BindingTable": _BINDINGS,
    "CmdCallOperands": "`(` list(one-of(word $0 `[` $1 `for` $2 `]` | $0)) `)`",
    "CmdParameterGatherOperations": _gathering("$6 `for` $7"),
    "CmdParameterScatterOperations": _scattering("$3 `for` $4", scope=5),
    "CollectiveParam": "(word `(` $1 `)`)?",
    "ConstantValueList": f"list({_sized('0', '1')} `=` attribute)",
    "DeviceQueueAffinityList": "`[` list(`(` $0 `,` $2 `:` type($0) `,` a-type `)`) `]`",
    "DispatchEntryPoints": "attribute",
    "DispatchOperands": "`(` list($0 (`[` $1 `to` $2 `for` $3 `]`)?) `)`",
    "DispatchResources": f"list(word $0 `[` $3 `for` $4 `]` `:` {_sized('0', '2')})",
    "DispatchWorkgroupBody": f"{_ARGUMENTS} $2",
    "DispatchWorkgroupsCountRegion": f"(`count` {_RETURNING} $0)?",
    "EncodedResourceOperands": f"list($0 `:` {_encoding('4')} {_sized('0', '2')})",
    "EncodedShapedFunctionType": f"`(` list({_encoding('4')} {_sized('1', '2')}) `)` `->` "
    + _results(f"{_encoding('8')} {_result('5')} {_sizes('6')}"),
    "ExplicitResourceRegion": f"{_CAPTURES} $3",
    "ExportConditionRegion": f"{_RETURNING} $0",
    "ListTypeGet": "type($0) (`->` type($1))?",
    "ListTypeSet": "(type($1) `->`)? type($0)",
    "OperandTypeList": "`(` list(type($0)) `)`",
    "PackSliceRanges": "list(`[` integer `,` integer `]` `=` $1) (`,`)?",
    "ParameterLoadOperations": _rows(
        _parameter("{scope}", "$1") + " `[` $2 `]` `:` type($3) `{{` $4 `}}`", scope="$0"
    ),
    "ParameterReference": _parameter("$0", "$1"),
    "RangeList": "list(`[` $0 `for` $1 `]`)",
    "ResourceRegion": f"{_CAPTURES} (`->` {_shaped_results('3', '4')})? $6",
    "ShapedFunctionType": f"`(` list({_sized('1', '2')}) `)` `->` {_shaped_results('3', '4')}",
    "ShapedOperandList": f"list($0 `:` {_sized('0', '2')})",
    "ShapedTiedResult": f"(mention `as`)? {_sized('0', '1')}",
    "ShapedTypeList": f"list({_sized('0', 'last')})",
    "SizeAwareType": "type($0) `{` $1 `}`",
    "SymbolAlias": "symbol (`as` `(` string `)`)?",
    "SymbolVisibility": "(one-of(`public` | `private` | `nested`))?",
    "TargetConditionObjects": f"list(attribute (`if` {_RETURNING} $3)? "
    "(`ordinal` `(` integer `)`)? `=` attribute)",
    "TiedFunctionResultList": _results(_result("2")),
    "TypeAlias": "(a-type `as`)? type($1)",
    "TypedValueList": "`[` list($1) `]`",
    "ValueTypeList": "`[` list($0 `:` type($0)) `]`",
    "WorkgroupCountRegion": f"((`workgroups`)? {_RETURNING} $0)?",
}
