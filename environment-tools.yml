# What only the tests and the lint need. ./run test and ./run env make this second environment.
#
# It stays off the program's library path. There, its LLVM would hide the system's, and Mesa's OpenCL would
# end the program with an undefined symbol.
name: warpglass-tools
channels:
  - conda-forge
  - nodefaults
dependencies:
  - pocl-cpu
  - openmpi=5
  - clang-tools=22
  - clang-22
  # For the scripts of the browser's page, and for shell scripts.
  - biome=2.4
  - typescript=5.9
  - shellcheck=0.11
