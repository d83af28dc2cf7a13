#!/usr/bin/env bash
# Drives ./run in a path with spaces, with no package manager, against a stand-in for the download.
set -euo pipefail
source_root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
project="$work/my project"
mkdir -p "$project" "$work/bin" "$work/release"
cp -r "$source_root"/{run,scripts,environment.yml,environment-tools.yml} "$project"
for tool in bash env dirname uname mkdir flock awk sha256sum cat rm mv chmod cp id; do
  ln -s "$(command -v "$tool")" "$work/bin/$tool"
done

cat >"$work/bin/curl" <<CURL
#!/usr/bin/env bash
url=\${@: -1}
[[ \$url == https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/* ]] &&
  cp "$work/release/\${url##*/}" "\${@: -2:1}"
CURL
cat >"$work/release/micromamba-linux-64" <<MANAGER
#!/usr/bin/env bash
echo made >>"$work/installs"
while [[ \$1 != --prefix ]]; do shift; done
mkdir -p "\$2/etc/conda/activate.d"
[[ ! -e "$work/cut short" ]] || exit 130
echo 'export ACTIVATED=yes' >"\$2/etc/conda/activate.d/compiler.sh"
MANAGER
chmod +x "$work/bin/curl"

run() { env -i PATH="$work/bin" HOME="$work/home" "$project/run" "$@" 2>"$work/said"; }
check() {
  "${@:2}" || {
    echo "failed: $1"
    cat "$work/said"
    exit 1
  }
}
fails() { ! "$@"; }
installs() { [[ $(wc -l <"$work/installs") == "$1" ]]; }

echo 0000 >"$work/release/micromamba-linux-64.sha256"
check "a wrong checksum is refused" fails run env env
check "and named" grep -q checksum "$work/said"
check "and nothing is run" test ! -e "$work/installs"

sha256sum <"$work/release/micromamba-linux-64" >"$work/release/micromamba-linux-64.sha256"
touch "$work/cut short"
check "an interrupted install fails" fails run env env
rm "$work/cut short"
# shellcheck disable=SC2016
check "the next run finishes it" test "$(run env bash -c 'echo "$ACTIVATED $1"' - 'a b')" = "yes a b"
check "by starting again, and makes the tools' environment too" installs 3

run env env >/dev/null
check "a finished environment is kept" installs 3
echo "  - gsl" >>"$project/environment.yml"
run env env >/dev/null
check "a changed environment.yml makes it again" installs 4
run env env >"$work/variables"
check "PoCL is offered from the second environment" grep -q '^OCL_ICD_VENDORS=.*/tools/etc/OpenCL/vendors$' "$work/variables"
check "which is on no library path" fails grep -q '^LD_LIBRARY_PATH=' "$work/variables"
check "a command's status is passed on" fails run env bash -c 'exit 3'
echo "the run script passed"
