"""What AddressSanitizer says of programs. Many go into one binary, since linking is slow."""

import re
import subprocess
import tempfile
from pathlib import Path

from tests.differential.c_programs.compiling import compiled

CLEAN = "clean"
LEAK = "leak"
# How AddressSanitizer names the fault of each rule that it can confirm.
REPORTS = {
    "use-after-free": ("heap-use-after-free",),
    "double-free": ("double-free",),
    "out-of-bounds": (
        "heap-buffer-overflow",
        "stack-buffer-overflow",
        "dynamic-stack-buffer-overflow",
    ),
    "invalid-free": ("bad-free",),
    "mismatched-free": ("alloc-dealloc-mismatch",),
    "memory-leak": (LEAK,),
    "null-dereference": ("null-deref", "SEGV"),
}
_WRAPPED = ("malloc", "calloc", "realloc", "_Znwm", "_Znam", "exit")
_SETTINGS = {"ASAN_OPTIONS": "detect_leaks=0:symbolize=0:malloc_context_size=0"}


def _renamed(program):
    """Its names get its seed, so that it can share a file."""
    defines = "".join(f"#define {name} {name}_{program.seed}\n" for name in program.names)
    linkage = 'extern "C" int run(int, int);\n' if program.language == "c++" else ""
    undefines = "".join(f"#undef {name}\n" for name in program.names)
    return defines + linkage + program.source + undefines


def sanitizer_reports(programs, phase="O0"):
    """For each program as it is in that phase, the name of its first fault, or `CLEAN`."""
    with tempfile.TemporaryDirectory() as folder:
        inputs = []
        for language in ("c", "c++"):
            sources = [_renamed(one) for one in programs if one.language == language]
            text = compiled("".join(sources), language, phase)
            # Asked for any earlier, the sanitizer would change what the optimizer does.
            path = Path(folder, f"{language}.ll")
            path.write_text(re.sub(r"(?m)^attributes #\d+ = \{", r"\g<0> sanitize_address", text))
            inputs.append(path)
        listing = "-DPROGRAMS=" + " ".join(f"PROGRAM({one.seed})" for one in programs)
        wrapping = [f"-Wl,--wrap={name}" for name in _WRAPPED]
        driver, binary = Path(__file__).with_name("driver.cpp"), Path(folder, "programs")
        options = ["-w", "-fsanitize=address", listing, *wrapping, "-o", binary]
        subprocess.run(["clang++-22", *options, *inputs, driver], check=True)
        run = subprocess.run([binary], env=_SETTINGS, capture_output=True, text=True, check=True)
    return dict(zip(programs, run.stdout.splitlines(), strict=True))
