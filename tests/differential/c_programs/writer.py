"""The text of a program as it is being written: names, helper functions, conditions and exits."""

from contextlib import contextmanager
from random import Random
from typing import NamedTuple

PRELUDE = """\
typedef __SIZE_TYPE__ size_t;
#ifdef __cplusplus
#define NOTHROW noexcept
extern "C" {
#else
#define NOTHROW
#endif
void *malloc(size_t) NOTHROW, *calloc(size_t, size_t) NOTHROW, *realloc(void *, size_t) NOTHROW;
void free(void *) NOTHROW, exit(int) NOTHROW __attribute__((noreturn));
void *memcpy(void *, const void *, size_t) NOTHROW, *memset(void *, int, size_t) NOTHROW;
void *memmove(void *, const void *, size_t) NOTHROW;
int _setjmp(void *) NOTHROW __attribute__((returns_twice));
void longjmp(void *, int) NOTHROW __attribute__((noreturn));
void emit(long), show(const void *, size_t);
int run(int flags, int count);
#ifdef __cplusplus
}
#endif
"""
# driver.cpp passes every combination of these flags, and counts from 1 up.
FLAGS = (1, 2, 4)
LINKAGES = (
    "static ",
    "static ",
    "static __attribute__((noinline)) ",
    "static inline __attribute__((always_inline)) ",
    "",
)


class Site(NamedTuple):
    fault: str
    line: int
    text: str
    needs: tuple[str, str] | None


class Writer:
    """Locals are all declared at the top, so that a `goto` never crosses an initialization."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.cxx = self.chance(0.35)
        item = self.pick("char", "short", "int", "int", "long", "double")
        self.definitions = {"item": f"typedef {item} item;"}
        self.locals = ["long total = 0;"]
        self.lines = []
        self.depth = 1
        self.serial = 0
        self.sites = []

    def pick(self, *options):
        return self.random.choice(options)

    def chance(self, probability):
        return self.random.random() < probability

    def fresh(self, stem):
        self.serial += 1
        return f"{stem}{self.serial}"

    def local(self, stem, declaration):
        """`declaration` has `@` for the name."""
        name = self.fresh(stem)
        self.locals.append(declaration.replace("@", name) + ";")
        return name

    def define(self, name, text):
        """A type or a global, with `@` for its name. The first definition of a name holds."""
        self.definitions.setdefault(name, text.replace("@", name))
        return name

    def function(self, name, text):
        return self.define(name, self.pick(*LINKAGES) + text)

    def say(self, *lines):
        self.lines += ["  " * self.depth + line for line in lines if line]

    @contextmanager
    def block(self, head):
        self.say(f"{head} {{".lstrip())
        self.depth += 1
        yield
        self.depth -= 1
        self.say("}")

    def site(self, fault, *lines, needs=None):
        """Says that these lines, if they stood here, would be such a fault.

        `needs` is the name and the text of a definition that only they use.
        """
        self.sites.append(Site(fault, len(self.lines), "  " * self.depth + " ".join(lines), needs))

    def flag(self):
        """A condition on the program's input."""
        bit, other = self.random.sample(FLAGS, 2)
        return self.pick(
            f"(flags & {bit})",
            f"(flags & {bit})",
            f"!(flags & {bit})",
            f"((flags & {bit}) && (flags & {other}))",
            f"((flags & {bit}) || count > 4)",
            f"(count > {self.pick(1, 3, 8)})",
        )

    def spelled(self, condition):
        """The same condition, in one of the ways that people write it."""
        return self.pick(
            condition,
            condition,
            condition,
            f"__builtin_expect(!!({condition}), {self.pick(0, 1)})",
            f"!__builtin_expect(!({condition}), 1)",
            f"(({condition}) ? 1 : 0)",
            f"(({condition}) != 0) & (sizeof(item) <= 8)",
        )

    def is_null(self, pointer):
        return self.spelled(self.pick(f"!{pointer}", f"{pointer} == 0"))

    def die(self):
        """A call that does not return, though its callee may not be declared so."""
        if self.chance(0.2):
            return "exit(1);"
        promise = self.pick("", "", "__attribute__((noreturn)) ")
        self.function("die", promise + "void @(int code) { emit(code); exit(code); }")
        return "die(2);"

    def jump(self):
        self.define("landing", "static long @[32];")
        self.function("jump", "void @(void) { longjmp(landing, 1); }")
        return self.pick("jump();", "longjmp(landing, 1);")

    def throw(self):
        self.function("raise_error", "void @(int code) { throw code; }")
        return self.pick("raise_error(1);", "throw 2;")

    def source(self, lines):
        body = "\n".join(["  " + line for line in self.locals] + lines)
        definitions = "\n".join(self.definitions.values())
        return f"{definitions}\nint run(int flags, int count) {{\n{body}\n}}\n"
