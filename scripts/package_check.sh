#!/usr/bin/env bash
# Fails if anything in an unpacked archive needs more of a machine than the oldest glibc that it is for, or names one of
# the builder's folders: scripts/package_check.sh FOLDER GLIBC [BUILDER'S FOLDER...]
set -euo pipefail
export LC_ALL=C
unset LD_LIBRARY_PATH LD_PRELOAD

folder=$(realpath "$1")
readonly folder floor=$2 readelf=${READELF:-readelf}
shift 2
readonly glibc_libraries='^(lib(c|m|mvec|dl|pthread|rt|resolv|util|anl)|ld-linux-x86-64)\.so\.'

faults=0
fault() {
  echo "${1#"$folder"/} $2"
  faults=$((faults + 1))
}

check_elf() {
  local file=$1 headers version path name arrow found
  headers=$("$readelf" --wide --dynamic --version-info "$file")
  # A version with no number, such as GLIBC_ABI_DT_RELR, sorts last.
  version=$({ echo "$floor" && sed -n 's/.* Name: GLIBC_\([^ ]*\) .* Version: .*/\1/p' <<<"$headers"; } | sort -V | tail -n 1)
  [[ $version == "$floor" ]] || fault "$file" "needs glibc $version, which is newer than $floor"

  while read -r path; do
    [[ $path == \$ORIGIN* ]] || fault "$file" "looks for libraries in $path"
  done < <(sed -n 's/.*(R\(UN\)\?PATH).*\[\(.*\)\]/\2/p' <<<"$headers" | tr : '\n')

  # This machine may have a library that the archive lacks, so only those inside it count.
  while read -r name arrow found; do
    if [[ $name == "$folder"* && $found == *"not found"* ]]; then
      fault "$file" "needs a newer library: $found"
    elif [[ $name == undefined && ${file%/*} != */lib ]]; then
      # A library in lib/ may rely on its neighbours' symbols, and is checked with the program that loads it.
      fault "$file" "needs the symbol $found, which no library has"
    elif [[ $arrow == '=>' && ! $name =~ $glibc_libraries && $found != "$folder"/* ]]; then
      fault "$file" "needs $name, which is not in the archive"
    fi
  done < <(ldd -r "$file" 2>&1)
}

count=0
while IFS= read -rd '' file; do
  if IFS= read -rd '' -n 4 magic <"$file" && [[ $magic == $'\x7fELF' ]]; then
    check_elf "$file"
    count=$((count + 1))
  fi
done < <(find "$folder" -type f -print0)

while IFS= read -rd '' link; do
  [[ $(readlink "$link") != /* && $(realpath -e "$link" 2>/dev/null) == "$folder"/* ]] ||
    fault "$link" "is a link to something outside the archive"
done < <(find "$folder" -type l -print0)

for path; do
  while IFS= read -rd '' file; do fault "$file" "names $path"; done < <(grep -rlFZ -- "$path/" "$folder")
done

((count > 0)) || fault "$folder" "holds no program"
((faults == 0)) || exit 1
echo "$count programs and libraries need only each other and glibc $floor"
