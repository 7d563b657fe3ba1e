"""Idioms of C that look like faults. Each is a block with locals of its own."""

from tests.differential.c_programs import loops
from tests.differential.c_programs.heaps import Malloc


def appending(out, fail):
    """The room doubles as it fills, and a cursor is carried over to the new buffer."""
    heap, first = Malloc(out), out.pick(1, 2, 4)
    out.say("item *all = 0, *cursor = 0; int room = 0;")
    with out.block(f"for (int i = 0; i < {out.pick(3, 6, 9, 'count')}; i++)"):
        with out.block(f"if ({out.spelled('i == room')})"):
            out.say(f"room = room ? 2 * room : {first};")
            out.say(f"item *more = (item *){heap.reallocator()}(all, room * sizeof(item));")
            out.say(f"if ({out.is_null('more')}) {{ free(all); {fail()} }}")
            out.say("all = more; cursor = all + i;")
        out.say(out.pick("*cursor++ = i;", "all[i] = i;"))
    out.say("show(all, sizeof(item));", heap.free("all"))


def shrinking(out, fail):
    """If it cannot shrink, the old buffer will do."""
    heap = Malloc(out)
    out.say("item *wide = (item *)calloc(8, sizeof(item));", f"if (!wide) {fail()}")
    out.say(f"item *tight = (item *){heap.reallocator()}(wide, 3 * sizeof(item));")
    keep = "if (tight) wide = tight;"
    out.say(out.pick(keep, "wide = tight ? tight : wide;", f"if (!tight) emit(wide[7]); {keep}"))
    out.say("show(wide, 3 * sizeof(item)); total += wide[2];", heap.free("wide"))


def short_array(out, fail):
    """Its loops get vectorized and unrolled further than it is long."""
    room = out.pick(3, 5, 6, 7, 12, 20)
    length = out.pick(
        f"count < {room} ? count : {room}", f"1 + count % {room}", f"{room} - (flags & 1)"
    )
    out.say(f"int used = {length};", f"item few[{out.pick(room, room, 'used')}];")
    out.say(loops.every_item(out, "few", "used", "# = flags;"))
    out.say("show(few, used * sizeof(item));")
    out.site("out-of-bounds", f"few[{room}] = 1; show(few, 1);")
    out.say(loops.every_item(out, "few", "used", "total += #;"))


def sentinel(out, fail):
    """The contents end the loop."""
    room = out.pick(2, 4, 9)
    out.say(f"char word[{room}];", f"memset(word, 'a', {room - 1});", f"word[{room - 1}] = 0;")
    out.say(out.pick("", f"show(word, {room});"))
    out.say(
        out.pick(
            "for (char *c = word; *c; c++) total += *c;",
            "for (int i = 0; i < 16 && word[i]; i++) emit(word[i]);",
            "for (int i = 0; i < 12; i++) { if (!word[i]) break; total += word[i + 1]; }",
            "if (word[0] && word[1] && word[2] && word[3] && word[4]) total++;",
        )
    )


def tagged_pointer(out, fail):
    """The lowest bit says that it is borrowed."""
    out.say("long own[2] = {1, 2}; size_t tagged = (size_t)own | 1;")
    with out.block(f"if ({out.flag()})"):
        out.say("tagged = (size_t)calloc(2, sizeof(long));", f"if (!tagged) {fail()}")
    out.say("show((long *)(tagged & ~(size_t)1), sizeof own);")
    out.say(f"if ({out.spelled('!(tagged & 1)')}) {{ {Malloc(out).free('(void *)tagged')} }}")


def variant(out, fail):
    """A tag says which member was written, and whether it is to be freed."""
    out.define("choice", "struct @ { int kind; const char *text; long number; };")
    body = "case 0: emit(c->number); break; case 1: free((void *)c->text); break; default: "
    body = f"switch (c->kind) {{ {body} show(c->text, 2); }}"
    out.function("finish", f"void @(struct choice *c) {{ {body} }}")
    out.say("struct choice made;", f"made.kind = {out.pick('flags % 3', 'flags & 1', 0, 1, 2)};")
    out.say(
        "if (made.kind == 0) made.number = count;", 'else if (made.kind == 2) made.text = "ab";'
    )
    out.say(f"else if (!(made.text = (char *)calloc(2, 1))) {fail()}")
    out.say(out.pick("finish(&made);", "struct choice copy = made; finish(&copy);"))


def taken_on_success(out, fail):
    """The callee's result says whether it freed its argument, and whether it wrote the answer."""
    body = "if (n > 4) return -1; *answer = *p; free(p); return 0;"
    out.function("submit", f"int @(item *p, int n, long *answer) {{ {body} }}")
    out.say("long answer; item *job = (item *)calloc(1, sizeof(item));", f"if (!job) {fail()}")
    out.say(f"int status = submit(job, {out.pick('count', 'count', 1, 9)}, &answer);")
    out.say(f"if ({out.spelled('status < 0')}) {{ emit(*job); {Malloc(out).free('job')} }}")
    out.say(f"if ({out.spelled('status == 0')}) total += answer;")


def cleanup_attribute(out, fail):
    out.function("auto_free", "void @(item **p) { free(*p); }")
    out.say("item *result = 0;")
    with out.block("do"):
        out.say(
            "__attribute__((cleanup(auto_free))) item *draft = (item *)calloc(2, sizeof(item));"
        )
        out.say(f"if (!draft || {out.flag()}) break;", "result = draft; draft = 0;")
    out.say("while (0);", "if (result) show(result, sizeof(item));", Malloc(out).free("result"))


def ring(out, fail):
    """Each slot is freed before it is used again."""
    room = out.pick(2, 3, 4)
    place = out.pick(f"(at + 1) % {room}", f"at == {room - 1} ? 0 : at + 1")
    out.say(f"item *ring[{room}] = {{0}}; int at = 0;")
    with out.block(f"for (int i = 0; i < {out.pick(5, 7, 'count')}; i++, at = {place})"):
        out.say(Malloc(out).free("ring[at]"), "ring[at] = (item *)calloc(1, sizeof(item));")
        out.say("if (ring[at]) show(ring[at], sizeof(item));")
    out.say(f"for (int i = 0; i < {room}; i++) free(ring[i]);")


IDIOMS = (
    appending,
    shrinking,
    short_array,
    short_array,
    sentinel,
    tagged_pointer,
    variant,
    taken_on_success,
    cleanup_attribute,
    ring,
)
