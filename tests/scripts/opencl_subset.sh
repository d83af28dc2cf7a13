#!/usr/bin/env bash
# Every *_kernels.h must compile as OpenCL C 1.2, with no double precision and no 64-bit atomics.
set -euo pipefail
cd "$(dirname "$0")/../.."
clang=$(command -v clang-22 || command -v clang) || {
  echo "skipped: no clang"
  exit 4
}

count=0
while read -r header; do
  "$clang" -x cl -cl-std=CL1.2 -Xclang -cl-ext=-cl_khr_fp64,-cl_khr_int64_base_atomics,-cl_khr_int64_extended_atomics \
    -fsyntax-only -Werror -I . - <<SOURCE
#include "compute/formula/formula_kernels.h"
#define DIMENSION 5
#define PRECISION 1
#define UNSOFTENED 0
#define TARGETS 4

#define TILE 8
#define MAPPED_AXES 5
#define FIRST_DATUM 4
#define SEEKER_WORDS 54
PORTABLE float formula(const float* point, GLOBAL const float* constants) { return point[0] * constants[0]; }
#include "$header"
SOURCE
  count=$((count + 1))
done < <(find compute -name '*_kernels.h')
echo "$count kernel files compile"
((count > 0))
