# Python is only for the peers' benchmarks and the tests' reference values.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pytorch-cpu=2.13
  - libblas=*=*openblas # MKL's GEMM is slow on AMD, and no fair baseline there
  - numpy
  - safetensors
  - ruff=0.16
  - mypy=1.20
  - pip
  - pip: [mctx==0.0.71]
