"""Chooses the checks that a model's `invariants`, `flow`, `calls` and `function` ask for."""

from __future__ import annotations

from irls.ir.graph import Operation
from irls.ir.mlir.forms import MlirForm
from irls.ir.models.invariants import Archetype
from irls.ir.verify.checking import Check, Surroundings
from irls.ir.verify.mlir import affine, calls, flow, functions, llvm_dialect, loops, values
from irls.ir.verify.mlir.site import SiteCheck, has_certain_roles, invariants_of
from irls.syntax.problem import Problem

_ALONE: dict[Archetype | None, Check] = {
    "affine.delinearize_index": loops.check_basis,
    "affine.for": loops.check_constant_step,
    "affine.parallel": loops.check_affine_nest,
    "arith.constant": values.check_constant,
    "builtin.module": functions.check_module,
    "func.call_indirect": values.check_indirect_call,
    "llvm.atomicrmw": llvm_dialect.check_atomic_update,
    "llvm.extractvalue": llvm_dialect.check_member,
    "llvm.func": functions.check_llvm_function,
    "llvm.getelementptr": llvm_dialect.check_element_address,
    "llvm.load": llvm_dialect.check_atomic_access,
    "llvm.mlir.constant": llvm_dialect.check_constant,
    "llvm.mlir.global": llvm_dialect.check_global,
    "scf.forall": loops.check_nest,
    "scf.index_switch": loops.check_cases,
    "scf.parallel": loops.check_nest,
}
_IN_PLACE: dict[Archetype | None, SiteCheck] = {
    "affine.for": loops.check_counter,
    "affine.parallel": loops.check_parallel,
    "func.constant": calls.check_function_value,
    "func.func": functions.check_definition,
    "llvm.invoke": llvm_dialect.check_unwinding,
    "llvm.landingpad": llvm_dialect.check_personality,
    "llvm.mlir.addressof": llvm_dialect.check_address,
    "llvm.mlir.global": llvm_dialect.check_initializer,
    "scf.for": loops.check_counter,
    "scf.parallel": loops.check_parallel,
    "scf.reduce": loops.check_reduction,
    "scf.while": loops.check_condition,
}


def check_alone(op: Operation, around: Surroundings) -> Problem | None:
    invariants = invariants_of(op.model)
    if op.model.invariants is None or not (op.model.function or has_certain_roles(op)):
        return None
    lists_results = invariants.passing == "exact" or invariants.initial
    checks = (
        values.check_cast,
        values.check_excluded,
        affine.check_maps,
        _ALONE.get(invariants.like),
        loops.check_results if lists_results and op.model.flow else None,
    )
    return next(filter(None, (check(op, around) for check in checks if check)), None)


def checks_in_place(form: MlirForm) -> tuple[SiteCheck, ...]:
    model = form.model
    invariants = invariants_of(model)
    wanted: tuple[tuple[object, SiteCheck | None], ...] = (
        (form.successors, flow.check_branch),
        (invariants.refers_to, calls.check_references),
        (model.calls, calls.check_call),
        (not model.known and model.name.endswith(".call"), calls.check_unknown_call),
        (form.explained or model.function, _IN_PLACE.get(invariants.like)),
        (model.function or (form.signature and model.name.endswith(".func")), calls.check_function),
        (model.flow, flow.check_regions),
        (invariants.maps, affine.check_operands),
    )
    return tuple(check for applies, check in wanted if applies and check)
