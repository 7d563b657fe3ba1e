"""Places that own a buffer, each with its own way to let go of it."""

from dataclasses import dataclass


@dataclass(eq=False)
class Owner:
    """`data` and `length` are expressions. `release` is a statement."""

    data: str
    length: str
    release: str
    # Set if `data` can be assigned any buffer of this heap.
    heap: object = None
    # A destructor releases it on the way out.
    automatic: bool = False
    # The length is at least `least`, and exactly that if `exact`.
    least: int = 1
    exact: bool = False


def local(out, heap):
    data = out.local("p", out.pick("item *@", "item *@ = 0"))
    release = heap.free(data) + out.pick("", "", f" {data} = 0;")
    return Owner(data, out.local("n", "int @"), release, heap)


def global_pointer(out, heap):
    data = out.define(out.fresh("shared"), out.pick("static item *@;", "item *@;"))
    return Owner(data, out.local("n", "int @"), heap.free(data), heap)


def slot(out, heap):
    slots = out.local("slots", "item *@[3] = {0}")
    data = f"{slots}[{out.pick(0, 2, 'flags & 1')}]"
    release = f"for (int s = 0; s < 3; s++) {{ {heap.free(f'{slots}[s]')} }}"
    return Owner(data, out.local("n", "int @"), out.pick(release, heap.free(data)), heap)


def _record(out, *extra):
    fields = ["item *data;", "int length;", *extra]
    out.random.shuffle(fields)
    return out.define(out.fresh("record"), f"struct @ {{ {' '.join(fields)} }};")


def field(out, heap):
    record = _record(out, out.pick("char tag;", "long spare[2];"))
    name, release = out.local("s", f"struct {record} @ = {{0}}"), None
    match out.pick("inline", "pointer", "value"):
        case "inline":
            release = heap.free(f"{name}.data")
        case "pointer":
            body = heap.free("s->data") + out.pick("", " s->data = 0;")
            clear = out.function(out.fresh("clear"), f"void @(struct {record} *s) {{ {body} }}")
            release = f"{clear}(&{name});"
        case "value":
            body = heap.free("s.data")
            eat = out.function(out.fresh("consume"), f"void @(struct {record} s) {{ {body} }}")
            release = f"{eat}({name});"
    return Owner(f"{name}.data", f"{name}.length", release, heap)


def callback(out, heap):
    record = _record(out, "void (*done)(item *);")
    done = out.function(out.fresh("done"), f"void @(item *p) {{ {heap.free('p')} }}")
    keep = out.function("keep", "void @(item *p) { emit(p != 0); }")
    name = out.local("s", f"struct {record} @")
    out.say(f"{name}.done = {keep};", f"{name}.done({name}.data = 0);", f"{name}.done = {done};")
    return Owner(f"{name}.data", f"{name}.length", f"{name}.done({name}.data);", heap)


def counted(out, heap):
    """Only the last of its references frees it."""
    record = _record(out, "int references;")
    last = out.pick(
        "--s->references == 0",
        "s->references-- == 1",
        "__atomic_sub_fetch(&s->references, 1, __ATOMIC_ACQ_REL) == 0",
    )
    body = f"if ({out.spelled(last)}) {{ {heap.free('s->data')} }}"
    unref = out.function(out.fresh("unref"), f"void @(struct {record} *s) {{ {body} }}")
    name = out.local("s", f"struct {record} @")
    out.say(f"{name}.references = 2;")
    release = f"{unref}(&{name}); if ({name}.data) emit({name}.data[0]); {unref}(&{name});"
    return Owner(f"{name}.data", f"{name}.length", release, heap)


def unique(out, heap):
    """Moved through a temporary when it is released."""
    assign = out.pick(
        "item *old = data; data = o.data; o.data = old;",
        f"if (this != &o) {{ {heap.free('data')} data = o.data; o.data = 0; }}",
    )
    kind = out.define(
        out.fresh("Unique"),
        "struct @ {\n  item *data = 0; int length = 0;\n  @() {}\n"
        "  @(@ &&o) : data(o.data), length(o.length) { o.data = 0; }\n"
        f"  void operator=(@ &&o) {{ {assign} }}\n"
        f"  {out.pick('', '', 'virtual ')}~@() {{ {heap.free('data')} }}\n}};",
    )
    name = out.local("u", f"{kind} @")
    moved = f"static_cast<{kind} &&>({name})"
    release = out.pick(f"{name} = {kind}();", f"{{ {kind} last({moved}); }}", "")
    if not release:
        body = f"if (u.data) emit(u.data[0]); if (n > 8) {out.throw()}"
        take = out.function(out.fresh("take"), f"void @({kind} u, int n) {{ {body} }}")
        release = f"try {{ {take}({moved}, count); }} catch (int) {{ total++; }}"
    return Owner(f"{name}.data", f"{name}.length", release, heap, automatic=True)


def boxed(out, heap, length, fail):
    """The record is on the heap too."""
    record = _record(out)
    name = out.local("box", f"struct {record} *@")
    if out.cxx and out.chance(0.5):
        out.say(f"{name} = new {record};")
        unbox = f"delete {name};"
    else:
        out.say(f"{name} = (struct {record} *)malloc(sizeof *{name});")
        out.say(f"if ({out.is_null(name)}) {fail()}")
        unbox = f"free({name});"
    heap.allocate(f"{name}->data", length, lambda: f"{{ {unbox} {fail()} }}")
    out.say(f"{name}->length = {length};")
    return Owner(f"{name}->data", f"{name}->length", f"{heap.free(f'{name}->data')} {unbox}", heap)


def trailing(out, heap, length, fail):
    """The items follow a header in one allocation."""
    bound = out.pick("", "1")
    record = out.define(out.fresh("packet"), f"struct @ {{ long length; item data[{bound}]; }};")
    name = out.local("packet", f"struct {record} *@")
    out.say(f"{name} = (struct {record} *)malloc(sizeof(long) + ({length}) * sizeof(item));")
    out.say(f"if ({out.is_null(name)}) {fail()}", f"{name}->length = {length};")
    data = out.local("p", "item *@")
    out.say(f"{data} = (item *)((long *){name} + 1);")
    release = out.pick(f"free({name});", f"free((long *){data} - 1);")
    return Owner(data, f"(int){name}->length", release)


def stack_or_heap(out, heap, length, fail):
    room = out.pick(2, 4, 8, 16)
    small, data = out.local("small", f"item @[{room}]"), out.local("p", "item *@")
    size, owned = out.local("n", "int @"), out.local("owned", out.pick("int @ = 0", "char @ = 0"))
    out.say(f"{size} = {length};", f"{data} = {small};")
    with out.block(f"if ({out.spelled(f'{size} > {room}')})"):
        heap.allocate(data, size, fail)
        out.say(f"{owned} = 1;")
    test = out.spelled(out.pick(owned, f"{data} != {small}", f"{size} > {room}"))
    release = f"if ({test}) {{ {heap.free(data)} }}"
    if out.chance(0.3):
        body = f"if (p != small) {{ {heap.free('p')} }}"
        spill = out.function(out.fresh("unspill"), f"void @(item *p, item *small) {{ {body} }}")
        release = f"{spill}({data}, {small});"
    return Owner(data, size, release)


def small_union(out, heap, length, fail):
    room = out.pick(2, 4, 8, 16)
    members = f"int length; union {{ item small[{room}]; item *large; }} as;"
    record = out.define(out.fresh("text"), f"struct @ {{ {members} }};")
    large = f"s->length > {room}"
    body = f"return {out.spelled(large)} ? s->as.large : s->as.small;"
    items = out.function(out.fresh("items"), f"item *@(struct {record} *s) {{ {body} }}")
    body = f"if ({out.spelled(large)}) {{ {heap.free('s->as.large')} }}"
    clear = out.function(out.fresh("clear"), f"void @(struct {record} *s) {{ {body} }}")
    name = out.local("s", f"struct {record} @")
    out.say(f"{name}.length = {length};")
    with out.block(f"if ({name}.length > {room})"):
        heap.allocate(f"{name}.as.large", length, fail)
    return Owner(f"{items}(&{name})", f"{name}.length", f"{clear}(&{name});")


def small_vector(out, heap, length, fail):
    """It points into itself until it outgrows its room."""
    room = out.pick(2, 4, 8)
    kind = out.define(
        out.fresh("Vector"),
        f"struct @ {{\n  item *data = small; int length = 0, room = {room}; item small[{room}];\n"
        "  void drop() { if (data != small) delete[] data; }\n"
        "  void push(item x) {\n    if (length == room) {\n"
        "      item *more = new item[room * 2]; memcpy(more, data, room * sizeof(item));\n"
        "      drop(); data = more; room *= 2;\n    }\n    data[length++] = x;\n  }\n"
        "  ~@() { drop(); }\n};",
    )
    name = out.local("v", f"{kind} @")
    out.say(f"for (int i = 0; i < {length}; i++) {name}.push(i);")
    release = f"{name}.drop(); {name}.data = {name}.small;"
    return Owner(f"{name}.data", f"{name}.length", release, automatic=True)


def empty_owner(out, heap):
    """One that can be given any buffer of the heap."""
    kinds = [local, local, local, field, field, global_pointer, slot, callback, counted]
    return out.pick(*kinds, *[unique] * 5 * out.cxx)(out, heap)


def new_owner(out, heap, length, fail):
    """With a buffer whose items may be unwritten."""
    if out.chance(0.4):
        kinds = [boxed, trailing, stack_or_heap, stack_or_heap, small_union]
        return out.pick(*kinds, *[small_vector] * out.cxx)(out, heap, length, fail)
    owner = empty_owner(out, heap)
    heap.allocate(owner.data, length, fail)
    out.say(f"{owner.length} = {length};")
    return owner
