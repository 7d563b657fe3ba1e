"""Makes models from ODS definitions, as `llvm-tblgen --dump-json` prints them."""
