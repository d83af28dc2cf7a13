#!/usr/bin/env bash
# Installs a build in a path with spaces, and uses it with no environment. Arguments: cmake, and the build's folder.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix="$work/my programs"
"$1" --install "$2" --prefix "$prefix" >/dev/null
cd "$work"

env -i HOME="$work" "$prefix/bin/warpglass" compute euler/sod --backend cpu --out sod
test -s sod/density.npy
grep -qFx "Exec=\"$prefix/bin/warpglass\" %f" "$prefix/share/applications/warpglass.desktop"
test -s "$prefix/share/icons/hicolor/scalable/apps/warpglass.svg"
test -s "$prefix/share/doc/warpglass/NOTICES.md"
if ldd "$prefix/bin/warpglass" | grep -F "$2"; then
  echo "it needs the build's folder"
  exit 1
fi
