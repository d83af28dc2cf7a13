#!/usr/bin/env bash
# Runs clang-format and clang-tidy; and on the browser's pages Biome and TypeScript, and on scripts ShellCheck.
# Run it inside the environment: ./run env scripts/lint.sh [FILE...]
#
# With no arguments it checks all code, a folder at a time, as ./run has built it. That is seven times faster than
# a file at a time, since each file would parse the standard library. Files that are named are checked alone,
# with the flags of the plain build.
#
# A pass is remembered under a hash of all that could change it: the tool, its settings, the flags, the file, and
# every file of the project that it includes.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly cache=${XDG_CACHE_HOME:-$HOME/.cache}/warpglass/tidy

# The file and the project's files that it reaches. Those are always included by their path from here.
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

# tidy_one DATABASE FILE
tidy_one() {
  local database=$1 file=$2 key output
  key=$({ echo "$settings" && closure_of "$file" | xargs -d '\n' sha256sum; } | sha256sum | cut -d ' ' -f 1)
  [[ -e $cache/$key ]] && return

  local -a how=(-p "$database" --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-error "$file")
  if [[ $file == *.cu ]]; then
    # clang does not understand nvcc's flags.
    local cuda=$CONDA_PREFIX/targets/x86_64-linux
    how=("$file" -- -x cuda -std=c++20 --cuda-host-only --cuda-path="$cuda" -nocudalib -I .
      -Wno-unknown-cuda-version -isystem "$cuda/include/cccl" -DWARPGLASS_HAS_CUDA=1 -DWARPGLASS_HAS_OPENCL=1)
  fi
  # Clang lives in the second environment, and must be shown the compiler's headers in the first.
  local -a headers=(--extra-arg=--target=x86_64-conda-linux-gnu --extra-arg=--gcc-toolchain="$CONDA_PREFIX"
    --extra-arg=--sysroot="$CONDA_PREFIX/x86_64-conda-linux-gnu/sysroot")
  if output=$(clang-tidy --quiet --config-file=.clang-tidy "${headers[@]}" "${how[@]}" 2>&1); then
    touch "$cache/$key"
  else
    echo "$output"
    return 1
  fi
}

if [[ ${1:-} == --one ]]; then
  tidy_one "$2" "$3"
  exit
fi

if (($#)); then
  sources=("$@")
  mapfile -t units < <(printf '%s\n' "$@" | grep -E '\.(cpp|cu)$')
  database=build-plain
  [[ -e $database/compile_commands.json ]] || cmake --preset plain >/dev/null
else
  biome ci --error-on-warnings --colors=off .
  # conda's tsc looks for itself in the active environment.
  CONDA_PREFIX=$WARPGLASS_TOOLS_PREFIX tsc --project jsconfig.json
  shellcheck --external-sources run .ci/run scripts/*.sh tests/scripts/*.sh
  mapfile -t sources < <(find app compute render tests -type f -regextype egrep -regex '.*\.(cpp|h|cu|cuh)')
  mapfile -t units < <(sed -n 's/^  "file": "\(.*\)",\?$/\1/p' build/compile_commands.json |
    grep -vE '/(cmake_pch|embedded_)[^/]*$' | xargs -d '\n' realpath --relative-to=.)
  # clang cannot read GCC's precompiled header.
  database=build/lint
  mkdir -p $database
  sed -E 's/ -Winvalid-pch -include .*cmake_pch\.hxx(\\")? / /' build/compile_commands.json >$database/compile_commands.json
fi

clang-format --dry-run --Werror "${sources[@]}"
echo "clang-format: ${#sources[@]} files are clean"

mkdir -p "$cache"
settings=$(cat "$CONDA_PREFIX/.complete" "$WARPGLASS_TOOLS_PREFIX/.complete" .clang-tidy scripts/lint.sh \
  CMakeLists.txt ./*/CMakeLists.txt | sha256sum)
export settings
printf '%s\n' "${units[@]}" | xargs -r -d '\n' -P "$(nproc)" -n 1 scripts/lint.sh --one $database
echo "clang-tidy: ${#units[@]} translation units are clean"
