"""Faults that need no buffer of the program's, and so fit wherever one has been filled."""


def offer_slips(out, data):
    _misaligned(out, data)
    _punned(out, data)
    _growing_stack(out, data)
    _miscalled(out, data)
    _broken_promises(out, data)
    _undefined(out, data)


def _misaligned(out, data):
    # Where clang itself sees the offset, it writes the true alignment.
    write = f"char *at = raw + 3; *(long *)at = {data}[0]; show(raw, 32);"
    out.site("misaligned-access", f"{{ char raw[32] __attribute__((aligned(8))); {write} }}")
    out.site("misaligned-access", f"{{ static char raw[32] __attribute__((aligned(8))); {write} }}")
    out.site(
        "misaligned-access",
        "{ long wide[8] __attribute__((aligned(16)));",
        "long *at = wide + 1; *(__int128 *)at = total; show(wide, 64); }",
    )


def _punned(out, data):
    out.site("tbaa-violation", f"{{ float real = {data}[0]; emit(*(int *)&real); }}")
    out.site(
        "tbaa-violation",
        "{ int *bits = (int *)malloc(4);",
        "if (bits) { *bits = count; show(bits, 0); *bits = flags; emit(*(float *)bits); }",
        "free(bits); }",
    )


def _growing_stack(out, data):
    for rounds, size in (("count", "16"), ("100", "count")):
        out.site(
            "alloca-in-loop",
            f"for (int i = 0; i < {rounds}; i++) show(__builtin_alloca({size}), {data} == 0);",
        )


def _miscalled(out, data):
    callee = "__attribute__((noinline)) long add(long a, long b) { return a + b; }"
    for call in ("((long (*)(long))add)(@[0])", "((long (*)(double, double))add)(@[0], 1)"):
        out.site("call-mismatch", f"emit({call.replace('@', data)});", needs=("add", callee))


def _broken_promises(out, data):
    callee = "__attribute__((noinline, nonnull)) void look(item *p) { show(p, 0); }"
    out.site("attribute-violation", "look(0);", needs=("look", callee))
    out.site("attribute-violation", "{ item *none = 0; look(none); }", needs=("look", callee))
    counter = "__attribute__((noinline, pure)) int next(int n) { static int at; return at += n; }"
    out.site("attribute-violation", f"emit(next({data}[0]));", needs=("next", counter))


def _undefined(out, data):
    out.site("undefined-behavior", f"{{ int none = 0; emit((int){data}[0] / none); }}")
    out.site("undefined-behavior", "if (count == 0) emit(total % count);")
    out.site("undefined-behavior", "{ int least = -2147483647 - 1, by = -1; emit(least / by); }")
