#!/usr/bin/env bash
# clang-format and clang-tidy on all code. Run it inside the environment, after a full build.
#
# clang-tidy takes seconds a file, so a pass is remembered under a hash of all that could change it: the
# tool, its settings, the flags, the file, and every project header that it includes.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly cache=${XDG_CACHE_HOME:-$HOME/.cache}/warpglass/tidy

# The file and the project headers that it reaches. Those are always included by their path from here.
closure_of() {
  local -A seen=([$1]=1)
  local -a queue=("$1")
  local i header
  for ((i = 0; i < ${#queue[@]}; i++)); do
    while read -r header; do
      [[ -v seen[$header] ]] || queue+=("$header")
      seen[$header]=1
    done < <(sed -n 's/^#include "\(.*\)".*/\1/p' "${queue[i]}")
  done
  printf '%s\n' "${queue[@]}"
}

tidy_one() {
  local file=$1 key output
  key=$({ echo "$settings" && closure_of "$file" | xargs sha256sum; } | sha256sum | cut -d ' ' -f 1)
  [[ -e $cache/$key ]] && return

  local -a how=(-p build --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-error "$file")
  if [[ $file == *.cu ]]; then
    # clang does not understand nvcc's flags.
    local cuda=$CONDA_PREFIX/targets/x86_64-linux
    how=("$file" -- -x cuda -std=c++20 --cuda-host-only --cuda-path="$cuda" -nocudalib -I .
      -Wno-unknown-cuda-version -isystem "$cuda/include/cccl" -DWARPGLASS_HAS_CUDA=1 -DWARPGLASS_HAS_OPENCL=1)
  fi
  if output=$(clang-tidy --quiet "${how[@]}" 2>&1); then
    touch "$cache/$key"
  else
    echo "$output"
    return 1
  fi
}

if [[ ${1:-} == --one ]]; then
  tidy_one "$2"
  exit
fi

sources() { find app compute render tests -type f -regextype egrep -regex ".*\.($1)" | sort; }

sources 'cpp|h|cu|cuh' | xargs clang-format --dry-run --Werror
echo "clang-format: $(sources 'cpp|h|cu|cuh' | wc -l) files are clean"

mkdir -p "$cache"
settings=$(cat "$CONDA_PREFIX/.complete" .clang-tidy scripts/lint.sh CMakeLists.txt ./*/CMakeLists.txt | sha256sum)
export settings
sources 'cpp|cu' | xargs -P "$(nproc)" -n 1 scripts/lint.sh --one
echo "clang-tidy: $(sources 'cpp|cu' | wc -l) files are clean"
