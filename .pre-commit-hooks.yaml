- id: irls
  name: irls
  description: Check MLIR and LLVM IR for malformed code and memory faults.
  entry: irls check --force-exclude
  language: python
  files: \.(mlir|ttir|ttgir|fir|ll|llir)$
  # irls shares the files among the cores itself.
  require_serial: true
