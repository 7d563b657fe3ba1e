"""Ways to go over a buffer. A body is a statement with `#` for the item."""


def every_item(out, data, length, body):
    """Each of the items, of which there is at least one."""
    index = out.pick("int", "int", "unsigned", "long", "size_t", "unsigned char")

    def at(position):
        return body.replace("#", f"{data}[{position}]")

    pointed = body.replace("#", "*q")
    step = out.pick(2, 4)
    group = " ".join(at(f"i + {lane}") for lane in range(step))
    return out.pick(
        f"for ({index} i = 0; i < {length}; i++) {at('i')}",
        f"for ({index} i = 0; {out.spelled(f'i < {length}')}; i++) {at('i')}",
        f"for ({index} i = 0; i != {length}; ++i) {at('i')}",
        f"for ({index} i = 1; i <= {length}; i++) {at('i - 1')}",
        f"for ({index} i = {length}; i-- > 0;) {at('i')}",
        f"for (int i = {length} - 1; i >= 0; i--) {at('i')}",
        f"for (unsigned i = {length} - 1; i < {length}; i--) {at('i')}",
        f"for (item *q = {data}, *end = q + {length}; q != end; q++) {pointed}",
        f"for (item *q = {data} + {length}; q > {data};) {{ q--; {pointed} }}",
        f"{{ {index} i = 0; do {at('i')} while (++i < {length}); }}",
        f"for ({index} i = 0; i < 200; i++) {{ if (i >= {length}) break; {at('i')} }}",
        f"for ({index} i = 0; i < 200 && i < {length}; i++) {at('i')}",
        f"{{ int i = 0; for (; i + {step} <= {length}; i += {step}) {{ {group} }}"
        f" for (; i < {length}; i++) {at('i')} }}",
        f"for (int i = 0; i < {length}; i += {step})"
        f" for (int j = i; j < i + {step} && j < {length}; j++) {at('j')}",
    )


def some_items(out, data, length, least, body):
    def at(position):
        return body.replace("#", f"{data}[{position}]")

    columns = out.random.randint(1, min(least, 4))
    beyond = least + out.pick(1, 3, 16)
    return out.pick(
        at(least - 1),
        at(f"{length} - 1"),
        at(f"count % {length}"),
        at(f"count < {length} ? count : {length} - 1"),
        f"if ({out.spelled(f'{length} > {beyond}')}) {at(beyond)}",
        f"if ({length} > {beyond} && {out.flag()}) {at(beyond)}",
        f"if (!(({length} <= {beyond}) | (flags & 1))) {at(beyond)}",
        f"switch ({length}) {{ case {beyond}: {at(beyond - 1)} break; default: {at(0)} }}",
        f"for (int i = 0; i < {beyond}; i++) if ({out.spelled(f'i < {length}')}) {at('i')}",
        f"for (int i = 0; i < {beyond}; i++) {at(f'i % {length}')}",
        f"for (int i = 0; i < {length}; i++) if (i > 0) {at('i - 1')}",
        f"for (int i = 0; i < count && i < {length}; i++) {at('i')}",
        f"for (int i = 0; i < {length}; i += {out.pick(2, 3)}) {at('i')}",
        f"for (int i = 0; i < {least // columns}; i++)"
        f" for (int j = 0; j < {columns}; j++) {at(f'i * {columns} + j')}",
        f"for (int i = 0; i < {length}; i++) for (int j = 0; j < i; j++) {at('i - j - 1')}",
    )


def through_callee(out, data, length, body):
    """The loop is in a function of its own, and its body may be in a callback."""
    head = "long @(item *p, int n, long total"
    if out.chance(0.3):
        visit = f"long @(item *p, long total) {{ {body.replace('#', '*p')} return total; }}"
        visitor = out.function(out.fresh("visit"), visit)
        loop = every_item(out, "p", "n", "total = f(&#, total);")
        out.function("each", f"{head}, long (*f)(item *, long)) {{ {loop} return total; }}")
        return f"total = each({data}, {length}, total, {visitor});"
    loop = every_item(out, "p", "n", body)
    walk = out.function(out.fresh("walk"), f"{head}) {{ {loop} return total; }}")
    return f"total = {walk}({data}, {length}, total);"


def until_stopped(out, data, length, least, body):
    """The loop's own bound is too large, but a callee stops it in time."""
    stop = out.throw() if out.cxx and out.chance(0.7) else out.die()
    test = out.spelled("i >= n")
    check = out.function(out.fresh("check"), f"void @(int i, int n) {{ if ({test}) {stop} }}")
    step = f"{check}(i, {length}); {body.replace('#', f'{data}[i]')}"
    loop = f"for (int i = 0; i < {least + out.pick(1, 4, 40)}; i++) {{ {step} }}"
    return f"if (flags == 7) {f'try {{ {loop} }} catch (int) {{}}' if out.cxx else loop}"
