"""Checks each stage of generated programs, and tallies what irls says of them.

A generator is a function of a seed, and of whether to plant a fault, that yields `Stage`s.
"""

import argparse
import gc
import os
import subprocess
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from irls.rules.registry import RULE_NAMES, rule
from irls.syntax.language import Language
from irls.workspace.findings import document_findings
from irls.workspace.report import INTERNAL_ERROR, UNFINISHED
from irls.workspace.snapshot import Snapshot

GRAVE = ("error", "warning")
NOTED_FAULTS = ("memory-leak", "alloca-in-loop")
"""The rules that never give more than information."""
RULES = [name for name in RULE_NAMES if rule(name).severity in GRAVE or name in NOTED_FAULTS]
MOST_BROKEN = 0.02
"""The share of pipelines that may stop early. With more, silence would mean little."""


class BrokenPipelineError(Exception):
    """A tool refused the program, so its later stages go unchecked."""


@dataclass(frozen=True)
class Stage:
    phase: str
    """Its column in the table of planted faults, such as `bufferized` or `O2`."""
    step: str
    """The pass or command that made it."""
    language: Language
    text: str
    fault: str | None = None
    """The rule that should find the planted fault. None in a correct program."""
    snapshot: Snapshot | None = None
    """Of the text, if the generator has one that shares work with the stage before."""


@dataclass
class Tally:
    programs: int = 0
    stages: int = 0
    lines: int = 0
    warnings: list[str] = field(default_factory=list)
    """On correct programs."""
    notes: list[str] = field(default_factory=list)
    """The first of each of `NOTED_FAULTS` on each correct program. A pipeline can make one true."""
    broken: list[str] = field(default_factory=list)
    planted: Counter = field(default_factory=Counter)
    """Programs by fault and phase, judged at the last stage of the phase."""
    warned: Counter = field(default_factory=Counter)
    noted: Counter = field(default_factory=Counter)
    """Those whose fault gets only a note."""

    def add(self, other):
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)

    def failures(self):
        too_many = len(self.broken) > MOST_BROKEN * self.programs
        return self.warnings + (self.broken if too_many else [])


def tool(*command, text=""):
    """The finished process, for its `stdout` and `stderr`."""
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    if done.returncode:
        complaints = [line for line in done.stderr.splitlines() if "error" in line.lower()]
        raise BrokenPipelineError(f"{command[0]}: {(complaints or [done.returncode])[0]}")
    return done


def reports(stage):
    return document_findings(stage.snapshot or Snapshot.of(stage.text, stage.language), RULES)


def judge(generator, seed, planted=False, keep=None):
    """The tally of one program."""
    tally, seen, last_of_phase = Tally(programs=1), {}, {}
    try:
        for number, stage in enumerate(generator(seed, planted)):
            name = f"{seed}-{number:02}.{'ll' if stage.language is Language.LLVM else 'mlir'}"
            if stage.fault:
                last_of_phase[stage.fault, stage.phase] = name, stage
            elif stage.text not in seen:
                _check_correct(stage, name, _reports_once(stage, seen, tally), tally, keep)
    except BrokenPipelineError as error:
        tally.broken.append(f"{seed}: {error}")
    for cell, (name, stage) in last_of_phase.items():
        found = _reports_once(stage, seen, tally)
        severities = {report.severity for report in found if report.rule == stage.fault}
        tally.planted[cell] += 1
        if "warning" in severities or (severities and stage.fault in NOTED_FAULTS):
            tally.warned[cell] += 1
        else:
            tally.noted[cell] += bool(severities)
            _keep(stage, name, keep)
    return tally


def _reports_once(stage, seen, tally):
    if stage.text not in seen:
        seen[stage.text] = reports(stage)
        tally.stages += 1
        tally.lines += stage.text.count("\n")
    return seen[stage.text]


def _check_correct(stage, name, found, tally, keep):
    for report in found:
        place = f"{name}:{report.span.line + 1}"
        line = f"{place}: after {stage.step}: {report.rule}: {report.message}"
        # A check that crashed or gave up has not shown that the stage is quiet.
        if report.severity in GRAVE or report.rule in (INTERNAL_ERROR, UNFINISHED):
            tally.warnings.append(line)
            _keep(stage, name, keep)
        elif report.rule in NOTED_FAULTS and not any(report.rule in one for one in tally.notes):
            tally.notes.append(line)
            _keep(stage, name, keep)


def _keep(stage, name, folder):
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(stage.text)


def survey(generator, seeds, planted=False, jobs=1, keep=None):
    one, total = partial(judge, generator, planted=planted, keep=keep), Tally()
    # As in `irls check`, the collector would otherwise walk each graph many times.
    with ProcessPoolExecutor(jobs, initializer=gc.set_threshold, initargs=(200_000,)) as pool:
        for tally in pool.map(one, seeds):
            total.add(tally)
    return total


def planted_table(tally, phases):
    """Markdown. A cell is: found with a warning (+ with only a note) / planted."""
    rows = [["Fault", *phases], ["---"] * (len(phases) + 1)]
    for fault in sorted({fault for fault, _ in tally.planted}):
        rows.append([f"`{fault}`", *(_cell(tally, (fault, phase)) for phase in phases)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(tally, cell):
    notes = f" (+{tally.noted[cell]})" if tally.noted[cell] else ""
    return f"{tally.warned[cell]}{notes} / {tally.planted[cell]}" if tally.planted[cell] else ""


def main(generator, phases, description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=100, help="how many programs")
    parser.add_argument("--planted", action="store_true", help="plant one fault in each program")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument(
        "--keep",
        type=Path,
        metavar="DIR",
        help="save each stage that gets a false warning, or whose planted fault gets none",
    )
    options = parser.parse_args()
    if options.count < 1 or options.jobs < 1:
        parser.error("--count and --jobs must be at least 1")
    seeds = range(options.first_seed, options.first_seed + options.count)
    started, before = time.monotonic(), sum(os.times()[:4])
    tally = survey(generator, seeds, options.planted, options.jobs, options.keep)
    each = (sum(os.times()[:4]) - before) / tally.programs
    for line in tally.warnings + tally.notes + tally.broken:
        print(line)
    if options.planted:
        print(planted_table(tally, phases))
    print(
        f"{tally.programs} programs, {tally.stages} stages checked ({tally.lines} lines), "
        f"{len(tally.warnings)} false warnings, {len(tally.notes)} notes of a leak or a growing "
        f"stack, {len(tally.broken)} pipelines stopped early; "
        f"{time.monotonic() - started:.0f} s, {each:.2f} s of CPU for each program"
    )
    raise SystemExit(bool(tally.failures()))
