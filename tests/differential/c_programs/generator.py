"""Composes a correct C or C++ program from a seed, and the same program with one fault.

Between any two steps each live owner holds a buffer of its length, with every item written.
"""

import sys
from dataclasses import dataclass
from random import Random

from tests.differential.c_programs import loops
from tests.differential.c_programs.episodes import episode
from tests.differential.c_programs.failures import Failures
from tests.differential.c_programs.heaps import Malloc, New
from tests.differential.c_programs.idioms import IDIOMS
from tests.differential.c_programs.owners import empty_owner, new_owner
from tests.differential.c_programs.slips import offer_slips
from tests.differential.c_programs.writer import PRELUDE, Writer

FAULTS = (
    "use-after-free", "double-free", "out-of-bounds", "invalid-free", "mismatched-free",
    "memory-leak", "null-dereference", "misaligned-access", "tbaa-violation", "alloca-in-loop",
    "call-mismatch", "attribute-violation", "undefined-behavior",
)  # fmt: skip


@dataclass(frozen=True)
class Program:
    seed: int
    language: str
    # Without the prelude.
    source: str
    # What it defines at file scope.
    names: tuple[str, ...]
    # The rule that the planted fault breaks.
    fault: str | None


class _Story:
    def __init__(self, out):
        self.out = out
        self.failures = Failures(out)
        self.fail = self.failures.fail
        self.live = self.failures.live

    def write(self):
        out = self.out
        steps = [self.use, self.use, self.resize, self.resize, self.hand_over, self.nest]
        steps += [self.copy, self.replace, self.leave_early]
        with self.failures.handled():
            self.acquire()
            for _ in range(out.pick(1, 2, 2, 3)):
                if out.chance(0.15):
                    episode(out, self.fail)
                elif out.chance(0.25):
                    with out.block(""):
                        out.pick(*IDIOMS)(out, self.fail)
                else:
                    out.pick(*steps)(out.pick(*self.live))
            while self.live:
                self.release(out.pick(*self.live))

    def length(self, owner):
        return str(owner.least) if owner.exact and self.out.chance(0.6) else owner.length

    def acquire(self):
        out = self.out
        heap = (New if out.cxx and out.chance(0.6) else Malloc)(out)
        least, exact = out.pick(1, 2, 3, 4, 5, 7, 8, 10, 16, 17, 33), out.chance(0.65)
        varying = out.pick(f"count + {least - 1}", f"({out.flag()} ? {least} : {least + 6})")
        owner = new_owner(out, heap, str(least) if exact else varying, self.fail)
        owner.least, owner.exact = least, exact
        self.failures.acquired(owner)
        self.fill(owner)
        return owner

    def each(self, owner, body):
        write = self.out.pick(loops.every_item, loops.every_item, loops.through_callee)
        self.out.say(write(self.out, owner.data, self.length(owner), body))

    def fill(self, owner):
        out, data, length = self.out, owner.data, self.length(owner)
        if out.chance(0.4):
            out.say(f"memset({data}, 0, {length} * sizeof(item));")
        else:
            self.each(owner, out.pick("# = 1;", "# = total++ & 7;"))
        out.site("out-of-bounds", f"for (int i = 0; i <= {length}; i++) emit({data}[i]);")
        out.site("out-of-bounds", f"{data}[{length}] = 1; show({data}, 1);")
        out.site("out-of-bounds", f"memset({data}, 1, ({length} + 1) * sizeof(item));")
        offer_slips(out, data)
        # An optimizer deletes a buffer that nothing else sees.
        if out.chance(0.7):
            out.say(f"show({data}, {length} * sizeof(item));")

    def use(self, owner):
        out = self.out
        body = out.pick("total += #;", "total += #;", "emit(#);", "# += 1;")
        place = (out, owner.data, self.length(owner), owner.least, body)
        match out.pick("all", "all", "some", "some", "some", "stopped"):
            case "all":
                self.each(owner, body)
            case "some":
                out.say(loops.some_items(*place))
            case "stopped":
                out.say(loops.until_stopped(*place))

    def resize(self, owner):
        if owner.heap is None:
            return self.use(owner)
        out, more = self.out, self.out.pick(1, 2, 5, 8)
        old, stale = self.length(owner), out.fresh("stale")
        out.locals.append(f"item *{stale};")
        out.say(f"{stale} = {owner.data};")
        owner.heap.resize(owner.data, old, f"{old} + {more}", self.fail)
        out.site("use-after-free", f"emit({stale}[0]);")
        out.say(f"for (int i = 0; i < {more}; i++) {owner.data}[{old} + i] = 2;")
        out.say(f"{owner.length} = {old} + {more};")
        owner.least += more
        return None

    def replace(self, owner):
        """The owner gets another buffer of the same length."""
        if owner.heap is None:
            return self.use(owner)
        out = self.out
        other = out.local("other", "item *@")
        owner.heap.allocate(other, self.length(owner), self.fail)
        if out.chance(0.5):
            out.say(owner.heap.free(owner.data), f"{owner.data} = {other};")
        else:
            out.function("swap", "void @(item **a, item **b) { item *t = *a; *a = *b; *b = t; }")
            swap = f"swap(&{owner.data}, &{other});"
            out.say(out.pick(swap, f"if ({out.flag()}) {swap}"), owner.heap.free(other))
        return self.fill(owner)

    def hand_over(self, owner):
        if owner.heap is None:
            return self.use(owner)
        out = self.out
        heir = empty_owner(out, owner.heap)
        heir.least, heir.exact = owner.least, owner.exact
        out.say(f"{heir.length} = {owner.length};")
        if out.chance(0.5):
            out.function("steal", "item *@(item **from) { item *p = *from; *from = 0; return p; }")
            out.say(f"{heir.data} = steal(&{owner.data});")
        else:
            out.say(f"{heir.data} = {owner.data};")
            out.site("double-free", owner.release, heir.release)
            out.say(f"{owner.data} = 0;")
        out.say(owner.release)
        self.failures.gave_up(owner)
        return self.failures.acquired(heir)

    def copy(self, owner):
        out, other = self.out, self.acquire()
        size = f"{min(owner.least, other.least)} * sizeof(item)"
        out.say(f"memcpy({other.data}, {owner.data}, {size});")
        if out.chance(0.3):
            rest = f"({self.length(owner)} - 1) * sizeof(item)"
            out.say(f"memmove({owner.data}, {owner.data} + 1, {rest});")

    def nest(self, owner):
        """A step that runs any number of times."""
        out, least = self.out, owner.least
        step = out.pick(self.use, self.resize, self.resize, self.replace)
        owner.exact &= step != self.resize
        rounds = f"for (int round = 0; round < {out.pick(2, 3, '(count & 3)')}; round++)"
        with out.block(out.pick(f"if ({out.spelled(out.flag())})", rounds)):
            step(owner)
        owner.least = least

    def leave_early(self, owner):
        self.out.say(f"if ({self.out.spelled('flags == 5')}) {self.fail()}")
        self.use(owner)

    def offer_faults(self, owner):
        """Those that can be made of a release."""
        site, data = self.out.site, owner.data
        released = f"{{ item *kept = {data}; {owner.release}"
        site("use-after-free", released, "emit(*kept); }")
        site("use-after-free", released, "*kept = 1; }")
        if owner.heap:
            site("memory-leak", f"{data} = 0;", owner.release, "return 1;")
            site("memory-leak", "if (flags == 3) return 1;")
            site("null-dereference", owner.release, f"{data} = 0; emit({data}[0]);")
            site("null-dereference", f"{{ item *none = 0; none[1] = {data}[0]; }}")
            if self.out.cxx:
                other = "free" if isinstance(owner.heap, New) else "delete[]"
                site("mismatched-free", f"{other}({data}); {data} = 0;")
                site("mismatched-free", f"delete {data}; {data} = 0;")
            site("double-free", released, owner.heap.free("kept"), "}")
            site("invalid-free", f"{data}++;", owner.release)
            site("invalid-free", f"{{ item few[64] = {{0}}; {data} = few;", owner.release, "}")
            site("invalid-free", f"{{ static item few[64]; {data} = few;", owner.release, "}")

    def release(self, owner):
        out = self.out
        look = f"emit({owner.data}[{owner.least - 1}]);"
        self.offer_faults(owner)
        match out.pick("plain", "plain", "twice tested", "remembered", "switch"):
            case "plain":
                out.say(look, "" if owner.automatic and out.chance(0.5) else owner.release)
            case "twice tested":
                early = out.flag()
                out.say(f"if ({out.spelled(early)}) {{ {owner.release} }}", "emit(total);")
                out.say(f"if ({out.spelled(f'!{early}')}) {{ {look} {owner.release} }}")
            case "remembered":
                gone = out.local("gone", "int @ = 0")
                out.say(f"if ({out.flag()}) {{ {owner.release} {gone} = 1; }}", "emit(total);")
                out.say(f"if ({out.spelled(f'!{gone}')}) {{ {look} {owner.release} }}")
            case "switch":
                with out.block("for (int state = 0; state < 3; state++) switch (state)"):
                    out.say(f"case 0: {look} break;", f"case 1: {owner.release} break;")
                    out.say("default: emit(total);")
        self.failures.gave_up(owner)


def program(seed, planted=False):
    out = Writer(seed)
    _Story(out).write()
    lines, fault = list(out.lines), None
    if planted:
        random = Random(f"fault {seed}")
        offered = [one for one in FAULTS if any(one == site.fault for site in out.sites)]
        wanted = FAULTS[seed % len(FAULTS)]
        fault = wanted if wanted in offered else random.choice(offered)
        site = random.choice([one for one in out.sites if one.fault == fault])
        lines.insert(site.line, f"{site.text} // planted: {fault}")
        if site.needs:
            out.define(*site.needs)
    language = "c++" if out.cxx else "c"
    return Program(seed, language, out.source(lines), (*out.definitions, "run"), fault)


if __name__ == "__main__":
    chosen = program(int(sys.argv[1]), "--planted" in sys.argv)
    print(f"// clang-22 -w -x {chosen.language}\n{PRELUDE}{chosen.source}", end="")
