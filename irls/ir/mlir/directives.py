"""What upstream's custom directives read, written as formats.

Here `$0` is the directive's first variable and `$last` its last, and a variable or its `type` is
one member of its group. `one-of(a | b)` is a choice, `some(...)` a list that is not empty,
`tied-type($0)` an operand's name that stands for its type, and `PRIMITIVES` has the rest. A
definition takes what any release does. A directive without one takes any tokens.
"""

from __future__ import annotations

import re

from irls.ir.mlir import frontend_directives, iree_directives
from irls.ir.mlir.steps import Code, Step, Typing, attribute, literal, optional
from irls.syntax.masking import NUMBER, STRING, SYMBOL

_SYMBOL: Code = [(Step.LITERAL, SYMBOL)]
PRIMITIVES: dict[str, Code] = {
    "integer": [*optional(literal("-")), (Step.LITERAL, NUMBER)],
    "string": [(Step.LITERAL, STRING)],
    "symbol": [*_SYMBOL, *optional([*literal("::"), *_SYMBOL])],
    "word": [(Step.WORD, None)],
    "attribute": attribute(),
    "a-type": [(Step.TYPE, "")],
    "successor": [(Step.SUCCESSOR, None)],
    "typed-arg": [(Step.ARGUMENT, Typing.ANNOTATION), *literal(":"), (Step.TYPE, "")],
    "annotated-arg": [(Step.ARGUMENT, Typing.ANNOTATION)],
    "mention": [(Step.MENTION, None)],
    "untyped-arg": [(Step.ARGUMENT, Typing.UNKNOWN)],
}


def _typed(variable: str) -> str:
    return f"${variable} `:` type(${variable})"


def _all_typed(variable: str) -> str:
    return f"some(${variable}) `:` some(type(${variable}))"


def _destination(operands: str) -> str:
    return f"successor (`(` ({_all_typed(operands)})? `)`)?"


def _bound_to_arguments(keyword: str, variable: str) -> str:
    """OpenMP's `private(@recipe %outer -> %inner : type)`."""
    member = f"(`byref`)? (symbol)? ${variable} `->` untyped-arg (`[` `map_idx` `=` integer `]`)?"
    return f"`{keyword}` `(` (`mod` `:` word `,`)? some({member}) `:` some(type(${variable})) `)`"


_INDEX = "one-of($0 (`:` a-type)? | integer)"
_INDICES = f"list(one-of({_INDEX} | `[` {_INDEX} `]`))"
_INDEX_LIST = f"one-of(`[` {_INDICES} `]` | `(` {_INDICES} `)`)"
_RESULT = "a-type attr-dict"
_SIGNATURE = (
    f"`(` list(one-of(typed-arg attr-dict | {_RESULT} | `...`)) `)` "
    f"(`->` one-of(`(` list({_RESULT}) `)` | a-type))?"
)
_SWITCH = f"`default` `:` {_destination('2')} oilist(`,` integer `:` {_destination('6')})"
_MODIFIED = f"(word `,`)? {_typed('1')}"
_CASES = "oilist(`case` integer $1)"
_INITIAL_VALUE = "a-type (`=` attribute)?"
_DEVICE = "(`[` attribute `]`)?"
_ON_DEVICE = f"{_typed('0')} {_DEVICE}"
_SEGMENT = f"`{{` some((word one-of(`=` | `:`))? {_typed('0')}) `}}` {_DEVICE}"
_KIND_OF_VARIABLE = "one-of(`varPtr` | `var` | `accPtr` | `accVar`)"
_OPENMP_CLAUSES = {
    "has_device_addr": "has_device_addr_vars",
    "host_eval": "host_eval_vars",
    "in_reduction": "in_reduction_vars",
    "map_entries": "map_vars",
    "private": "private_vars",
    "reduction": "reduction_vars",
    "task_reduction": "task_reduction_vars",
    "use_device_addr": "use_device_addr_vars",
    "use_device_ptr": "use_device_ptr_vars",
}
_OPENMP_REGION = "oilist({} | `private_barrier`) $0".format(
    " | ".join(_bound_to_arguments(*clause) for clause in _OPENMP_CLAUSES.items())
)

# Only MLIR's own library has one meaning in all dialects.
_DEFINITIONS = {
    "DynamicIndexList": _INDEX_LIST,
    "FunctionSignature": _SIGNATURE,
    "acc.AccVar": f"{_KIND_OF_VARIABLE} `(` {_typed('0')} `)`",
    "acc.CombinedConstructsLoop": "(one-of(`combined` `(` word `)` | word))?",
    "acc.DeviceTypeArrayAttr": "(`(` attribute `)`)?",
    "acc.DeviceTypeOperands": f"some({_ON_DEVICE})",
    "acc.DeviceTypeOperandsWithKeywordOnly": f"(`(` (attribute (`,`)?)? list({_ON_DEVICE}) `)`)?",
    "acc.DeviceTypeOperandsWithSegment": f"some({_SEGMENT})",
    "acc.GangClause": f"(`(` (attribute (`,`)?)? list({_SEGMENT}) `)`)?",
    "acc.LoopControl": "(`control` `(` some(typed-arg) `)` `=` "
    f"`(` {_all_typed('1')} `)` `to` `(` {_all_typed('3')} `)` "
    f"`step` `(` {_all_typed('5')} `)`)? $0",
    "acc.NumGangs": f"some({_SEGMENT})",
    "acc.OperandWithKeywordOnly": f"(`(` {_typed('0')} `)`)?",
    "acc.OperandsWithKeywordOnly": f"(`(` {_all_typed('0')} `)`)?",
    "acc.RecipeSym": "symbol",
    "acc.Var": f"{_KIND_OF_VARIABLE} `(` $0",
    "acc.VarPtrType": "type($0) `)` (`varType` `(` a-type `)`)?",
    "acc.WaitClause": f"(`(` (attribute (`,`)?)? list({_SEGMENT}) `)`)?",
    "async.AwaitResultType": "type($0)",
    "cf.SwitchOpCases": _SWITCH,
    "emitc.EmitCFieldOpTypeAndInitialValue": _INITIAL_VALUE,
    "emitc.EmitCGlobalOpTypeAndInitialValue": _INITIAL_VALUE,
    "emitc.Induction": "untyped-arg",
    "emitc.SwitchCases": _CASES,
    "gpu.AllReduceOperation": "(word)?",
    "gpu.AsyncDependencies": "(`async`)? (`[` list($1) `]`)?",
    "gpu.Attributions": "`(` list(typed-arg attr-dict) `)`",
    "gpu.LaunchDimType": "(`:` type($0))?",
    "gpu.LaunchFuncOperands": f"(`args` `(` list({_typed('0')}) `)`)?",
    "llvm.GEPIndices": "list(one-of($0 | integer))",
    "llvm.IndirectBrOpSucessors": f"`[` list({_destination('2')}) `]`",
    "llvm.InsertExtractValueElementType": "",
    "llvm.LLVMLinkage": "words",
    "llvm.LLVMOpAttrs": "attr-dict",
    "llvm.LoadType": "type($0) (`->` type($1))?",
    "llvm.OpBundles": f"(`[` list(attribute `(` ({_all_typed('0')})? `)`) `]`)?",
    "llvm.OverflowFlags": "(`overflow` attribute)?",
    "llvm.ShuffleType": "",
    "llvm.StoreType": "(type($0) `,`)? type($1)",
    "llvm.SwitchOpCases": f"`[` list(integer `:` {_destination('3')}) `]`",
    "memref.GlobalMemrefOpTypeAndInitialValue": _INITIAL_VALUE,
    "ml_program.SymbolVisibility": "(one-of(`public` | `private` | `nested`))?",
    "ml_program.TokenOrdering": "(`ordering` `(` one-of(`(` `)` | some($0)) `->` type($1) `)`)?",
    "omp.AlignedClause": f"some({_typed('0')} `->` attribute)",
    "omp.AllocateAndAllocator": f"some({_typed('2')} `->` {_typed('0')})",
    "omp.Copyprivate": "some($0 `->` symbol `:` type($0))",
    "omp.DependVarList": f"some(word `->` {_typed('0')})",
    "omp.GrainsizeClause": _MODIFIED,
    "omp.Inductions": "`(` some(untyped-arg) `)`",
    "omp.InReductionPrivateReductionRegion": _OPENMP_REGION,
    "omp.InReductionPrivateRegion": _OPENMP_REGION,
    "omp.LinearClause": "some($0 `=` $2 `:` type($0))",
    "omp.LoopVariable": "typed-arg",
    "omp.NumTasksClause": _MODIFIED,
    "omp.PrivateReductionRegion": _OPENMP_REGION,
    "omp.PrivateRegion": _OPENMP_REGION,
    "omp.ScheduleClause": f"word (`=` {_typed('3')})? oilist(`,` word)",
    "omp.TargetOpRegion": _OPENMP_REGION,
    "omp.TaskReductionRegion": _OPENMP_REGION,
    "omp.UseDeviceAddrUseDevicePtrRegion": _OPENMP_REGION,
    "pdl.OperationOpAttributes": "(`{` some(string `=` $0) `}`)?",
    "pdl.RangeType": "(`:` type($1))?",
    "pdl.ResultsValueType": "(`->` type($1))?",
    "pdl_interp.CreateOperationOpAttributes": "(`{` some(string `=` $0) `}`)?",
    "pdl_interp.CreateOperationOpResults": "(`->` one-of(`<` `inferred` `>` | "
    f"`(` {_all_typed('0')} `)`))?",
    "pdl_interp.LoopVariable": "typed-arg",
    "pdl_interp.RangeType": "(`:` type($1))?",
    "rocdl.OperandsAndImmediates": "some(one-of($0 | attribute))",
    "scf.SwitchCases": _CASES,
    "spirv.MemoryAccess": "(`[` string (`,` integer)? `]`)?",
    "spirv.SwitchOpCases": _SWITCH,
    "tosa.BoundArguments": "`(` list(untyped-arg `=` $0) `)`",
    "transform.ContinuousTileSizeTypes": "`(` type($0) `)` `->` a-type",
    "transform.MultitileSizesTypes": "`(` type($0) `)` `->` a-type",
    "transform.SemiFunctionType": "one-of(`(` type($0) `)` `->` "
    "one-of(type($1) | `(` list(type($1)) `)`) | type($0))",
    "transform.SequenceOpOperands": "($0 oilist(`,` $2) `:` "
    "one-of(`(` type($0) oilist(`,` type($2)) `)` | type($0) oilist(`,` type($2))))?",
    "xegpu.OptionalDynamicIndexList": f"({_INDEX_LIST})?",
    **frontend_directives.DEFINITIONS,
}
USUAL_WORDS = {
    "llvm": "private internal available_externally linkonce linkonce_odr weak weak_odr common "
    "appending extern_weak external hidden protected unnamed_addr local_unnamed_addr thread_local "
    "constant tail musttail notail fastcc coldcc"
}
"""What `words` mostly is in a dialect, so that a slip in one can be told."""
_PLACE = re.compile(r"\$(\d)\b")


def definition(directive: str, operation: str, variables: list[str]) -> str | None:
    dialect = operation.partition(".")[0]
    text = _DEFINITIONS.get(f"{dialect}.{directive}", _DEFINITIONS.get(directive))
    if text is None and dialect in iree_directives.DIALECTS:
        text = iree_directives.DEFINITIONS.get(directive)
    text = text and text.replace("$last", f"${max(len(variables) - 1, 0)}")
    if text is None or any(int(place) >= len(variables) for place in _PLACE.findall(text)):
        return None
    return _PLACE.sub(lambda place: "$" + variables[int(place[1])], text)
