"""external-verifier: what the program that the user names has to say."""

from __future__ import annotations

from irls.rules.rule import Example, Rule
from irls.syntax.language import Language

RULE = Rule(
    name="external-verifier",
    severity="error",
    summary="Your own verifier, such as `mlir-opt` or `llvm-as`, rejects the text",
    explanation="""\
It runs only if you name a program: with `--mlir-verifier` or `--llvm-verifier`, or with
`irls.verifier` in your editor's settings. No file in a repository can. The program's warnings and
remarks keep their severity, and a mistake that another rule reports is not repeated.
""",
    examples=(
        Example(
            Language.LLVM,
            bad='!llvm.ident = !{!0}\n!0 = !{!"acme", !"1.0"}\n',
            good='!llvm.ident = !{!0}\n!0 = !{!"acme 1.0"}\n',
        ),
    ),
    # The program reads whole sections, so `workspace.external` makes this rule's reports.
    check=lambda _: (),
)
