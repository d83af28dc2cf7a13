#!/usr/bin/env bash
# Gives the archive's check a small sound folder, and then each fault in turn. Argument: the C++ compiler.
set -euo pipefail
check=$(cd "$(dirname "$0")/../.." && pwd)/scripts/package_check.sh
readonly compiler=$1 check
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
folder="$work/my archive"
mkdir "$folder"
cd "$folder"

# library NAME SOURCE [LINKER'S ARGUMENTS...]. The linker is called directly, since conda's compiler adds a search path.
library() {
  "$compiler" -x c++ -fPIC -c -o "$work/object.o" - <<<"$2"
  "$("$compiler" -print-prog-name=ld)" -shared -soname "$1" -o "$1" "$work/object.o" "${@:3}"
}
refuses() {
  if "$check" "$folder" "${2:-2.28}" /home/builder >"$work/said" || ! grep -qF "$1" "$work/said"; then
    echo "failed to say: $1"
    cat "$work/said"
    exit 1
  fi
}

# glibc has had getrandom since 2.25.
library libinner.so 'extern "C" long getrandom(void*, long, int); long inner() { return getrandom(0, 0, 0); }' \
  "$("$compiler" -print-file-name=libc.so.6)"
outer='long inner(); long outer() { return inner(); }'
library libouter.so "$outer" libinner.so -rpath "\$ORIGIN"
"$check" "$folder" 2.28 /home/builder

refuses "libinner.so needs glibc 2.25" 2.17
echo /home/builder/env >notes
refuses "notes names /home/builder"
ln -sf "$work/object.o" notes
refuses "notes is a link to something outside"
rm notes
library libinner.so 'long other() { return 0; }'
refuses "libouter.so needs the symbol _Z5innerv"
mv libinner.so "$work"
refuses "libouter.so needs libinner.so"
library libouter.so "$outer" "$work/libinner.so" -rpath "$work"
refuses "libouter.so needs libinner.so"
refuses "libouter.so looks for libraries in $work"
