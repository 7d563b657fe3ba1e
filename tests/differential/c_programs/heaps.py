"""Ways to allocate, resize and free. Each leaves through `fail()` when there is no memory."""


class Malloc:
    def __init__(self, out):
        self.out = out

    def free(self, pointer):
        out = self.out
        match out.pick("plain", "plain", "plain", "wrapper", "guarded", "pointer"):
            case "plain":
                return f"free({pointer});"
            case "wrapper":
                test = out.pick("", "if (p) ", "if (!p) return; ")
                return (
                    f"{out.function('drop', f'void @(void *p) {{ {test}free(p); }}')}({pointer});"
                )
            case "guarded":
                return f"if ({pointer}) free({pointer});"
        constant = out.pick("", "const ")
        return (
            f"{out.define('free_hook', f'static void (*{constant}@)(void *) = free;')}({pointer});"
        )

    def allocate(self, target, length, fail):
        out, size = self.out, f"({length}) * sizeof(item)"
        match out.pick("malloc", "malloc", "calloc", "realloc", "dying", "status", "wrapper"):
            case "malloc":
                out.say(f"{target} = (item *)malloc({size});")
            case "calloc":
                out.say(f"{target} = (item *)calloc({length}, sizeof(item));")
            case "realloc":
                out.say(f"{target} = (item *)realloc(0, {size});")
            case "dying":
                body = f"void *p = malloc(n); if ({out.is_null('p')}) {out.die()} return p;"
                out.function("must_allocate", f"void *@(size_t n) {{ {body} }}")
                return out.say(f"{target} = (item *)must_allocate({size});")
            case "status":
                body = "*to = (item *)malloc(n * sizeof(item)); return *to ? 0 : -1;"
                out.function("make", f"int @(item **to, size_t n) {{ {body} }}")
                return out.say(f"if (make(&{target}, {length}) < 0) {fail()}")
            case "wrapper":
                head = "__attribute__((malloc)) void *@(size_t n)"
                out.function("padded", head + " { return malloc(n ? n : 1); }")
                out.say(f"{target} = (item *)padded({size});")
        return out.say(f"if ({out.is_null(target)}) {fail()}")

    def reallocator(self):
        out = self.out
        if out.chance(0.6):
            return "realloc"
        body = out.pick(
            "return realloc(p, n);",
            "return p ? realloc(p, n) : malloc(n);",
            "if (!n) { free(p); return 0; } return realloc(p, n);",
            "if (n > 1000000) return 0; return realloc(p, n);",
            f"void *q = realloc(p, n); if ({out.is_null('q')}) emit(n); return q;",
        )
        return out.function("reallocate", f"void *@(void *p, size_t n) {{ {body} }}")

    def resize(self, data, old, new, fail):
        """On failure `data` is either intact or null, so that it can be freed."""
        out, size, call = self.out, f"({new}) * sizeof(item)", self.reallocator()
        moved = out.local("moved", "item *@")
        match out.pick("test", "test", "else", "retry", "status", "freeing", "dying", "copy"):
            case "test":
                out.say(f"{moved} = (item *){call}({data}, {size});")
                look = out.pick("", f"emit({data}[0]); ")
                out.say(f"if ({out.is_null(moved)}) {{ {look}{fail()} }}")
            case "else":
                test = out.spelled(f"({moved} = (item *){call}({data}, {size})) != 0")
                return out.say(f"if ({test}) {data} = {moved}; else {fail()}")
            case "retry":
                out.say(f"{moved} = (item *){call}({data}, {size});")
                out.say(f"if ({out.is_null(moved)}) {moved} = (item *){call}({data}, {size});")
                out.say(f"if ({out.is_null(moved)}) {fail()}")
            case "status":
                body = f"item *q = (item *){call}(*p, n); " + out.pick(
                    f"if ({out.is_null('q')}) return 0; *p = q; return 1;",
                    "*p = q ? q : *p; return q != 0;",
                )
                out.function("grow", f"int @(item **p, size_t n) {{ {body} }}")
                return out.say(f"if ({out.spelled(f'!grow(&{data}, {size})')}) {fail()}")
            case "freeing":
                test = out.pick(out.is_null("q"), "!q && p", "!q && n")
                body = f"void *q = realloc(p, n); if ({test}) free(p); return q;"
                out.function("grow_or_free", f"void *@(void *p, size_t n) {{ {body} }}")
                out.say(f"{data} = (item *)grow_or_free({data}, {size});")
                return out.say(f"if ({out.is_null(data)}) {fail()}")
            case "dying":
                leave = f"{{ {out.pick('', 'free(p); ')}{out.die()} }}"
                body = f"void *q = {call}(p, n); if ({out.is_null('q')}) {leave} return q;"
                out.function("must_grow", f"void *@(void *p, size_t n) {{ {body} }}")
                return out.say(f"{data} = (item *)must_grow({data}, {size});")
            case "copy":
                return move_by_copying(self, data, old, new, fail)
        return out.say(f"{data} = {moved};")


class New:
    def __init__(self, out):
        self.out = out

    def free(self, pointer):
        if self.out.chance(0.7):
            return f"delete[] {pointer};"
        return f"{self.out.function('dispose', 'void @(item *p) { delete[] p; }')}({pointer});"

    def allocate(self, target, length, fail):
        out = self.out
        statement = f"{target} = new item[{length}]{out.pick('', '()')};"
        out.say(out.pick(statement, f"try {{ {statement} }} catch (...) {{ {fail()} }}"))

    def resize(self, data, old, new, fail):
        move_by_copying(self, data, old, new, fail)


def move_by_copying(heap, data, old, new, fail):
    out = heap.out
    moved = out.local("moved", "item *@")
    heap.allocate(moved, new, fail)
    copy = f"memcpy({moved}, {data}, ({old}) * sizeof(item));"
    out.say(out.pick(copy, f"for (int i = 0; i < {old}; i++) {moved}[i] = {data}[i];"))
    out.say(heap.free(data), f"{data} = {moved};")
