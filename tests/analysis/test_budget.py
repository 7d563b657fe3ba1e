"""Running out of budget loses findings, never makes one, and is said."""

from pathlib import Path

import pytest

from irls.analysis import budget, solver, walk
from irls.analysis.budget import Answer, Budget
from irls.rules.registry import HINT_RULES, RULE_NAMES, rule
from irls.syntax.language import Language, language_of_name
from irls.workspace.findings import document_findings
from irls.workspace.snapshot import Snapshot

CASES = sorted((Path(__file__).parents[1] / "rules/memory").glob("*.[ml]l*"))
EXAMPLES = [(one.language, one.good) for name in RULE_NAMES for one in rule(name).examples]


def starve(monkeypatch, steps, free):
    monkeypatch.setattr(Budget, "for_operations", lambda _count: Budget(steps))
    for module in (budget, walk, solver):
        monkeypatch.setattr(module, "FREE_STEPS", free)


def found(text, language, rules=RULE_NAMES):
    return document_findings(Snapshot.of(text, language), rules)


def graver_than_notes(text, language):
    reports = found(text, language)
    return {(one.rule, one.span) for one in reports if one.severity != "information"}


@pytest.mark.parametrize(("steps", "free"), [(0, 0), (0, 1), (0, 2), (0, 4), (10, 1), (100, 0)])
def test_running_out_makes_no_warning_or_hint(monkeypatch, steps, free):
    sources = [(language_of_name(path.name), path.read_text()) for path in CASES] + EXAMPLES
    whole = [graver_than_notes(text, language) for language, text in sources]
    starve(monkeypatch, steps, free)
    starved = [graver_than_notes(text, language) for language, text in sources]
    assert [some - all_ for some, all_ in zip(starved, whole, strict=True)] == [set()] * len(whole)
    assert any(starved)


def blocks(count, last):
    chain = "".join(f"b{n}:\n  br label %b{n + 1}\n" for n in range(count))
    return f"{chain}b{count}:\n{last}"


@pytest.mark.parametrize(("condition", "rules"), [("false", []), ("true", ["out-of-bounds"])])
def test_a_constant_branch_counts_at_any_distance(condition, rules):
    store = "  store i64 0, ptr %a\n  ret void\n"
    text = (
        f"define void @f() {{\n  %a = alloca i8\n  br i1 {condition}, label %b0, label %out\n"
        f"{blocks(500, store)}out:\n  ret void\n}}\n"
    )
    assert [one.rule for one in found(text, Language.LLVM)] == rules


def test_a_function_that_could_not_be_finished_is_named_and_keeps_its_findings(monkeypatch):
    again = "  call void @free(ptr %q)\n  br label %b0\n"
    text = (
        "declare void @free(ptr)\ndefine void @spin(ptr %p, ptr %q) {\n"
        f"  call void @free(ptr %p)\n  store i8 0, ptr %p\n  br label %b0\n{blocks(100, again)}}}\n"
    )
    rules = [name for name in RULE_NAMES if name not in HINT_RULES]
    starve(monkeypatch, 0, budget.FREE_STEPS)
    unfinished, fault = found(text, Language.LLVM, rules)
    assert (unfinished.rule, fault.rule, fault.severity) == (
        "unfinished",
        "use-after-free",
        "warning",
    )
    assert "`@spin`" in unfinished.message


def test_a_cycle_of_insertions_in_unreachable_code_takes_no_budget():
    text = """
        define i8 @f(ptr %a) {
        entry:
          br label %join
        dead:
          %v = insertvalue {ptr, ptr} %v, ptr %a, 0
          %p = extractvalue {ptr, ptr} %v, 1
          br label %join
        join:
          %q = phi ptr [%a, %entry], [%p, %dead]
          %x = load i8, ptr %q
          ret i8 %x
        }
    """
    assert "unfinished" not in [one.rule for one in found(text, Language.LLVM)]


def test_unknown_cannot_pass_for_no():
    with pytest.raises(TypeError):
        bool(Answer.UNKNOWN)


def test_a_walk_says_whether_it_found_ended_or_gave_up():
    def counting_to(limit):
        return lambda n: walk.Stop.INTERRUPT if n == 500 else [n + 1] * (n < limit)

    assert walk.walk([0], counting_to(1000), Budget(1000)) is Answer.YES
    assert walk.walk([0], counting_to(400), Budget(1000)) is Answer.NO
    assert walk.walk([0], counting_to(1000), Budget(100)) is Answer.UNKNOWN
