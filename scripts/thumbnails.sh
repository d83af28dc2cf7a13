#!/usr/bin/env bash
# Makes the scene picker's pictures: of the scenes and lectures named, or of all. Run it inside the environment.
# Exercises have none.
#
# Each is rendered large, with no labels, and scaled down. Full-size pictures that are already in $PICTURES are used as
# they are, so a machine with a GPU can render them, and another with ffmpeg can finish them.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly program=${WARPGLASS:-build/warpglass} pictures=${PICTURES:-$(mktemp -d)}
[[ -v PICTURES ]] || trap 'rm -rf "$pictures"' EXIT

render() {
  local -a how=(--set view.labels=false)
  case $1 in
    lectures/*) how=(--step 1) ;;
    inpaint/writing) how+=(--set view.field=masked) ;;
    kernel/heat) how+=(--set constants.n=192 --until 60) ;;
    kernel/life | kernel/gray-scott | kernel/mandelbrot) how+=(--set constants.n=256) ;;
    kernel/multiply | kernel/coarsening | kernel/convolution | kernel/stencil | kernel/scan | kernel/merge | \
      kernel/spmv | kernel/softmax) how=(--set show=page) ;;
    kernel/indexing | kernel/bfs) ;;
    kernel/showreel) how=(--at 1.5) ;;
    kernel/*) how=(--set text_size=22) ;;
    */showreel) how+=(--at 1.5) ;;
  esac
  "$program" render "$1" --size 1024x576 -o "$2" "${how[@]}"
}

names=("$@")
(($#)) || mapfile -t names < <("$program" list | grep -v ^exercises/ && "$program" list lectures)
for name in "${names[@]}"; do
  [[ -e $pictures/$name.png ]] || render "$name" "$pictures/$name.png" >/dev/null
  command -v ffmpeg >/dev/null || continue
  mkdir -p "resources/thumbnails/${name%/*}"
  ffmpeg -nostdin -v error -y -i "$pictures/$name.png" -map_metadata -1 -compression_level 9 -filter_complex \
    'scale=256:144:flags=lanczos,split[a][b];[a]palettegen=reserve_transparent=0[p];[b][p]paletteuse=dither=none' \
    "resources/thumbnails/$name.png"
  echo "resources/thumbnails/$name.png"
done
