# shellcheck shell=bash
# Makes and activates the two conda-forge environments. Sourced by ./run, which defines root, say and die.
# shellcheck disable=SC2154

readonly micromamba_release=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0

cache=${XDG_CACHE_HOME:-$HOME/.cache}/warpglass
# conda's compiler flags and scripts break on a prefix that holds a space.
if [[ $cache == *[[:space:]]* ]]; then cache=/var/tmp/warpglass-$(id -u); fi
readonly cache prefix=$cache/env tools_prefix=$cache/tools

# Runs a command while no other ./run is installing or building.
with_lock() {
  {
    if ! flock -n 9; then
      say "waiting for another ./run to finish"
      flock 9
    fi
    "$@" 9>&-
  } 9>"$cache/lock"
}

download() {
  if command -v curl >/dev/null; then
    curl -fsSL --retry 2 -o "$2" "$1"
  elif command -v wget >/dev/null; then
    wget -q -O "$2" "$1"
  else
    die "install curl, wget or micromamba, then run this again"
  fi || die "could not download $1; check the network, or install micromamba, mamba or conda"
}

fetch_micromamba() {
  local target=$1 expected actual
  say "no micromamba, mamba or conda here: fetching micromamba"
  download "$micromamba_release/micromamba-linux-64" "$target.part"
  download "$micromamba_release/micromamba-linux-64.sha256" "$target.sha256"
  expected=$(awk '{ print $1; exit }' "$target.sha256")
  actual=$(sha256sum <"$target.part" | awk '{ print $1 }')
  if [[ $expected != "$actual" ]]; then
    rm -f "$target.part"
    die "the micromamba download does not match its checksum; run this again"
  fi
  chmod +x "$target.part"
  mv "$target.part" "$target"
}

# The next three take an environment's file and its folder.
file_hash() { sha256sum <"$1" | awk '{ print $1 }'; }
environment_is_current() { [[ $(cat "$2/.complete" 2>/dev/null) == "$(file_hash "$1")" ]]; }

create_environment() {
  local file=$1 folder=$2
  if environment_is_current "$file" "$folder"; then return; fi
  local -a create
  if command -v micromamba >/dev/null; then
    create=(micromamba create --yes)
  elif command -v mamba >/dev/null; then
    create=(mamba env create)
  elif command -v conda >/dev/null; then
    create=(conda env create)
  else
    [[ -x $cache/micromamba ]] || fetch_micromamba "$cache/micromamba"
    create=("$cache/micromamba" create --yes --root-prefix "$cache/mamba")
  fi
  say "making the environment of ${file##*/} in $folder with ${create[0]##*/}; this downloads up to 1 GB"
  # Never updated in place: the solver could move CUDA past what the driver supports.
  rm -f "$folder/.complete"
  rm -rf "$folder"
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "${create[@]}" --quiet --prefix "$folder" \
    --file "$file" >&2 || die "${create[0]##*/} could not make the environment"
  # Written last, so that an interrupted install is started again.
  file_hash "$file" >"$folder/.complete"
}

prepare_environment() {
  [[ $(uname -sm) == "Linux x86_64" ]] || die "this script supports Linux on x86-64, not $(uname -sm)"
  mkdir -p "$cache"
  [[ -O $cache ]] || die "$cache belongs to another user; set XDG_CACHE_HOME to a folder of your own"
  environment_is_current "$@" || with_lock create_environment "$@"
}

activate_environment() {
  export CONDA_PREFIX=$prefix PATH=$prefix/bin:$PATH
  export CCACHE_DIR=${CCACHE_DIR:-$cache/ccache} CCACHE_BASEDIR=$root CCACHE_COMPILERCHECK=content
  # Without these, ccache keeps nothing that uses a precompiled header.
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
  local script
  set +eu
  for script in "$prefix"/etc/conda/activate.d/*.sh; do
    # shellcheck disable=SC1090
    source "$script" &>/dev/null
  done
  set -eu
}

# Adds the tests' tools to PATH, and PoCL to the OpenCL drivers. Their libraries stay off every search path.
activate_tools() {
  prepare_environment "$root/environment-tools.yml" "$tools_prefix"
  export PATH=$tools_prefix/bin:$PATH WARPGLASS_TOOLS_PREFIX=$tools_prefix
  local vendors=$tools_prefix/etc/OpenCL/vendors driver
  mkdir -p "$vendors"
  for driver in /etc/OpenCL/vendors/*.icd; do
    # Mesa's drivers and the system's PoCL need another LLVM of the same name, which one process cannot hold.
    if [[ -e $driver && ! ${driver##*/} =~ mesa|rusticl|pocl ]]; then cp -u "$driver" "$vendors"; fi
  done
  export OCL_ICD_VENDORS=${OCL_ICD_VENDORS:-$vendors}
  # Otherwise PoCL compiles a kernel again for each block size, and the tests spend longer compiling than running.
  export POCL_WORK_GROUP_SPECIALIZATION=${POCL_WORK_GROUP_SPECIALIZATION:-0}
}
