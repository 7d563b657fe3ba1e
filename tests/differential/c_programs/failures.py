"""How a program leaves when something fails, and frees what it holds on the way."""

from contextlib import contextmanager


class Failures:
    def __init__(self, out):
        self.out = out
        self.live = []
        own = ("throw", "throw") if out.cxx else ("longjmp",)
        self.style = out.pick("return", "ladder", "ladder", "flags", "die", *own)
        # For the styles with one handler: the flag that says whether an owner holds a buffer.
        self.held = {}
        self.labels = {(): "failed"}

    def acquired(self, owner):
        self.live.append(owner)
        if self.style in ("flags", "throw") and not owner.automatic:
            self.held[owner] = self.out.local("held", "int @ = 0")
            self.out.say(f"{self.held[owner]} = 1;")

    def gave_up(self, owner):
        self.live.remove(owner)
        if owner in self.held:
            self.out.say(f"{self.held[owner]} = 0;")

    def fail(self):
        """A statement that leaves from here."""
        out = self.out
        owners = tuple(owner for owner in self.live if not owner.automatic)
        cleanup = "".join(owner.release + " " for owner in reversed(owners))
        match self.style:
            case "return":
                return f"{{ {cleanup}return -1; }}"
            case "die":
                return f"{{ {cleanup}{out.die()} }}"
            case "longjmp":
                return f"{{ {cleanup}{out.jump()} }}"
            case "throw":
                return out.throw()
            case "flags":
                return "goto failed;"
        for size in range(1, len(owners) + 1):
            self.labels.setdefault(owners[:size], out.fresh("undo"))
        return f"goto {self.labels[owners]};"

    @contextmanager
    def handled(self):
        """Around the whole body."""
        out = self.out
        if self.style == "longjmp":
            out.jump()
            out.say("if (_setjmp(landing)) return -1;")
        if self.style == "throw":
            with out.block("try"):
                yield
            with out.block("catch (...)"):
                self._release_held()
                out.say(out.pick("throw;", "return -1;"))
        else:
            yield
        if self.style == "flags":
            out.say("failed:")
            self._release_held()
        out.say("return total;")
        if self.style == "ladder":
            for owners, label in reversed(self.labels.items()):
                onward = owners and f"{owners[-1].release} goto {self.labels[owners[:-1]]};"
                out.say(f"{label}: {onward or 'return -1;'}")

    def _release_held(self):
        for owner, flag in self.held.items():
            self.out.say(f"if ({flag}) {{ {owner.release} }}")
