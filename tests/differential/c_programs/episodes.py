"""Short stories that allocate and free on their own, and so fit anywhere in a program."""

from tests.differential.c_programs.heaps import Malloc


def linked_list(out, fail):
    out.define("node", "struct @ { struct @ *next; item value; };")
    head, link = out.local("head", "struct node *@"), out.local("link", "struct node *@")
    free = Malloc(out).free(link)
    clear = out.pick(
        f"while ({head}) {{ {link} = {head}; {head} = {head}->next; {free} }}",
        f"for ({link} = {head}; {link}; {link} = {head}) {{ {head} = {link}->next; {free} }}",
    )
    out.say(f"{head} = 0;")
    with out.block(f"for (int i = 0; i < {out.pick(2, 3, 'count')}; i++)"):
        out.say(f"{link} = (struct node *)malloc(sizeof *{link});")
        out.say(f"if ({out.is_null(link)}) {{ {clear} {fail()} }}")
        out.say(f"{link}->value = i; {link}->next = {head}; {head} = {link};")
    if out.chance(0.5):
        with out.block(f"for (struct node **at = &{head}; ({link} = *at);)"):
            out.say(f"if ({link}->value == 1) {{ *at = {link}->next; {free} }}")
            out.say(f"else at = &{link}->next;")
    out.say(f"show({head}, sizeof *{head});")
    out.site("use-after-free", f"for ({link} = {head}; {link}; {link} = {link}->next) {free}")
    out.say(clear)


def rows(out, fail):
    """A failure frees the rows that were made so far."""
    height, heap = out.pick(2, 3, 5), Malloc(out)
    table = out.local("rows", f"item *@[{height}]")
    with out.block(f"for (int r = 0; r < {height}; r++)"):
        undo = f"while (r--) {{ {heap.free(f'{table}[r]')} }}"
        heap.allocate(f"{table}[r]", "r + 1", lambda: f"{{ {undo} {fail()} }}")
        out.say(f"{table}[r][r] = r;", f"show({table}[r] + r, sizeof(item));")
    out.site("out-of-bounds", f"for (int r = 0; r <= {height}; r++) show({table}[r], 0);")
    out.say(f"for (int r = 0; r < {height}; r++) {{ {heap.free(f'{table}[r]')} }}")


def generations(out, fail):
    """Each iteration frees what the one before it made."""
    heap = Malloc(out)
    old, new = out.local("old", "item *@"), out.local("young", "item *@")
    out.say(f"{old} = 0;")
    with out.block(f"for (int i = 0; i < {out.pick(2, 4, 'count')}; i++)"):
        heap.allocate(new, "i + 1", lambda: f"{{ free({old}); {fail()} }}")
        out.say(f"{new}[i] = {out.pick('i', old)} ? {old}[i - 1] : 1;", heap.free(old))
        out.say(f"{old} = {new};", f"show({old} + i, sizeof(item));")
    out.say(heap.free(old))
    out.site("double-free", f"free({new});")


def second_return(out, fail):
    """What `setjmp` returns to reads what was only written after the first return."""
    data, stage = out.local("p", "item *volatile @"), out.local("stage", "volatile int @")
    out.define("inner", "static long @[32];")
    body = f"if ({out.spelled('n')}) longjmp(inner, 1);"
    out.function("attempt", f"void @(int n) {{ {body} }}")
    out.say(out.pick(f"{data} = 0;", ""))
    with out.block("if (_setjmp(inner) == 0)"):
        out.say(f"{data} = (item *)calloc(4, sizeof(item));", f"if (!{data}) {fail()}")
        out.say(f"{stage} = 1;", f"attempt({out.flag()});", f"free({data});")
        if out.chance(0.5):
            out.say(f"{stage} = 2;", f"attempt({out.flag()});")
    with out.block("else"):
        out.say(f"if ({stage} == 1) {{ total += {data}[3]; free({data}); }}")


def unwinding(out, fail):
    """A constructor may throw after its base has allocated."""
    out.define(
        "Base",
        "struct @ { item *data; @() : data(new item[3]()) {} "
        "virtual long get() { return data[0]; } virtual ~@() { delete[] data; } };",
    )
    out.define(
        "Derived",
        f"struct @ : Base {{ item more[4]; @(int bad) {{ if (bad) {out.throw()} more[3] = 1; }} "
        "long get() override { return data[2] + more[3]; } };",
    )
    name = out.local("object", "Base *@")
    out.say(f"{name} = 0;")
    with out.block("try"):
        made = f"new Derived({out.flag()})"
        out.say(f"{name} = {out.pick(made, f'{out.flag()} ? new Base : {made}')};")
        out.say(f"total += {name}->get();")
    out.say(f"catch (int) {{ {out.pick('total++;', fail())} }}", f"delete {name};")
    out.site("use-after-free", f"if ({name}) emit({name}->data != 0);")


def scope_guard(out, fail):
    """A lambda frees the buffer on the way out, unless it was dismissed."""
    out.define(
        "Guard", "template <class F> struct @ { F f; bool armed; ~@() { if (armed) f(); } };"
    )
    with out.block("try"):
        out.say("item *held = new item[2]();")
        out.say(f"auto undo = [{out.pick('&', '=')}] {{ delete[] held; }};")
        with out.block(""):
            out.say("Guard<decltype(undo)> guard{undo, true};", "show(held, sizeof(item));")
            out.say(f"if ({out.flag()}) {out.throw()}", "guard.armed = false;")
        out.say("total += held[1];", "undo();")
        out.site("double-free", "undo();")
    out.say("catch (int) { total++; }")


def episode(out, fail):
    ours = (unwinding, unwinding, scope_guard, scope_guard) if out.cxx else (second_return,) * 2
    out.pick(linked_list, rows, generations, *ours)(out, fail)
