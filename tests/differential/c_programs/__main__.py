"""Checks generated C and C++ programs, which are correct, at -O0 to -O3 and after each pass.

    python -m tests.differential.c_programs --first-seed 0 --count 100 --keep /tmp/false
    python -m tests.differential.c_programs --planted
    python -m tests.differential.c_programs.generator SEED [--planted]   # prints the source

AddressSanitizer first runs each program on every input, with each allocation failing in turn.
One of -O1 to -O3, chosen by the seed, is checked after every pass that changed the module, and the
other levels at their end. Any warning fails the run.

With --planted each program has one fault, and a table says how often irls warns of it. A column
counts only the programs in whose IR AddressSanitizer still finds the fault at that point, if it
knows that kind of fault.
"""

from tests.differential.c_programs.compiling import PHASES
from tests.differential.c_programs.stages import stages
from tests.differential.verdicts import main

if __name__ == "__main__":
    main(stages, PHASES, __doc__.splitlines()[0])
