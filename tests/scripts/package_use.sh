#!/bin/sh
# Uses an installed Warpglass as a person would, and checks what it writes, in the working folder:
#   package_use.sh PROGRAM INPUTS CHECK...
# INPUTS is a folder from package_inputs.sh. This is plain sh, since it also runs where there is only BusyBox.
# shellcheck disable=SC2329
set -u
program=$1 inputs=$2
shift 2
root=$(readlink -f "$program")
root=${root%/bin/*}
ffmpeg=$root/libexec/ffmpeg
[ -e "$ffmpeg" ] || ffmpeg=$root/bin/ffmpeg

# True if the middle of a picture has this colour, with each channel as 0 or 1.
has_colour() {
  [ "$("$ffmpeg" -v error -i "$1" -vf crop=1:1 -f rawvideo -pix_fmt rgb24 - | od -An -tu1 |
    awk '{ print ($1 > 128) ($2 > 128) ($3 > 128) }')" = "$2" ]
}
scalar() { sed -n "s/^ *\"$2\": \([-0-9][^,]*\).*/\1/p" "$1/summary.json" | head -n 1; }
is_true() { awk "BEGIN { exit !($1) }"; }
eventually() {
  for _ in $(seq 600); do
    if "$@"; then return; fi
    sleep 0.2
  done 2>/dev/null
  return 1
}

shock_tube() {
  "$program" compute euler/sod --set 'cells=[400, 2]' --backend "$1" --out "sod-$1"
  is_true "$(scalar "sod-$1" profile_error) < 2.1e-3"
}
check_compute() { shock_tube cpu; }
check_opencl() { shock_tube opencl; }

# Naming the coordinate system takes PROJ's database.
terrain() {
  "$program" compute "$inputs/slope.$1" --backend cpu --steps 2 --out "$1"
  grep -aq 'UTM zone 56S' "$1/depth.tif"
}
check_geotiff() { terrain tif; }
check_netcdf() { terrain nc; }

check_kernel_lab() {
  "$program" compute "$inputs/headers.toml" --backend cpu --out lab
  is_true "$(tail -c 4 lab/sums.npy | od -An -tf4) == 496"
}

# The ffmpeg on this PATH has no encoders.
check_encoders() {
  mkdir -p other
  printf '#!/bin/sh\necho "Unknown encoder" >&2\nexit 8\n' >other/ffmpeg
  chmod +x other/ffmpeg
  PATH=$PWD/other:$PATH "$program" doctor >doctor.txt
  grep -F "$ffmpeg writes MP4 and WebM" doctor.txt
}

check_poppler() {
  "$program" list "$inputs/slides.toml"
  "${ffmpeg%/*}/pdftoppm" -r 20 "$inputs/red.pdf" >page.ppm 2>poppler.txt
  test -s page.ppm
  if grep -E 'language pack|CMap' poppler.txt; then return 1; fi
}

# A cluster's modules put other builds of the same libraries on every search path.
check_other_libraries() {
  mkdir -p module
  for library in libstdc++.so.6 libgdal.so.38 libQt6Core.so.6 libnvrtc.so.13 libx264.so.164; do echo broken >"module/$library"; done
  export LD_LIBRARY_PATH="$PWD/module" GDAL_DRIVER_PATH="$PWD/module" PROJ_DATA="$PWD/module"
  check_netcdf
  check_encoders
  check_kernel_lab
}

check_documents() {
  test -s "$root/share/doc/warpglass/docs/installing.md"
  licences=$root/share/doc/warpglass/licences
  test -s "$licences/ffmpeg/COPYING.GPLv2"
  test -s "$licences/ffmpeg/recipe/build.sh"
  grep '^ffmpeg.*GPL.*://' "$licences/packages.tsv"
  "$root/bin/warpglass-add-to-menu"
  grep -Fx "Exec=\"$root/bin/warpglass\" %f" "$HOME/.local/share/applications/warpglass.desktop"
  test -s "$HOME/.local/share/icons/hicolor/scalable/apps/warpglass.svg"
}

check_video() {
  for video in flood.mp4 flood.webm flood.gif; do
    "$program" render shallow-water/dam-break --set 'cells=[64, 40]' --size 320x180 --seconds 1 --fps 4 -o "$video"
    [ "$("$ffmpeg" -v error -i "$video" -f framemd5 - | awk '/^0,/ { print $NF }' | sort -u | wc -l)" = 4 ]
  done
}

check_slides() {
  "$program" render "$inputs/slides.toml" --step 1 --size 640x360 -o pdf-step.png
  has_colour pdf-step.png 110
  "$program" render "$inputs/slides.toml" --step 2 --size 640x360 -o jpeg-step.png
  has_colour jpeg-step.png 001
  "$program" render "$inputs/slides.toml" --size 640x360 -o handout.pdf
  "${ffmpeg%/*}/pdfinfo" "$PWD/handout.pdf" | grep '^Pages: *2$'
}

check_serve() {
  "$program" serve euler/sod --port 0 --json >links.json &
  server=$!
  trap 'kill $server' EXIT
  eventually grep -q audience_url links.json
  busybox wget -O page.html "$(sed 's/.*"url": *"\([^"]*\)".*/\1/' links.json)"
  grep -i '<script' page.html
}

# window PLATFORM: the run plays, a key pauses it, and the menus have a font. It leaves a picture of the screen.
window() {
  QT_QPA_PLATFORM=$1 "$program" shallow-water/dam-break --set end_time=1e6 --size 900x560 --report "$1.json" &
  window=$!
  trap 'kill $window' EXIT
  eventually grep -Eq '"playing": ?true' "$1.json"
  grep -F "libq$1.so" "/proc/$window/maps"
  grep -F "$root/share/fonts" "/proc/$window/maps"
  if tr '\0' '\n' <"/proc/$window/environ" | grep '^LD_'; then return 1; fi
  eventually grep -Eq '"frames": ?[0-9]{2}' "$1.json"
  xdotool mousemove 600 300 click 1 key space
  eventually grep -Eq '"playing": ?false' "$1.json"
  grep -Eq '"at_end": ?false' "$1.json"
  "$ffmpeg" -v error -f xwd_pipe -i "/tmp/screens/$1/Xvfb_screen0" -frames:v 1 "$1.png"
}
check_x11() { DISPLAY=:1 window xcb; }
check_wayland() { DISPLAY=:2 WAYLAND_DISPLAY=/tmp/screens/wayland/socket window wayland; }

status=0
for check; do
  # Not in the condition itself, where the shell would ignore -e.
  (set -ex && "check_$check") >"$check.log" 2>&1
  # shellcheck disable=SC2181
  if [ $? = 0 ]; then
    echo "ok      $check"
  else
    echo "FAILED  $check"
    tail -n 15 "$check.log"
    status=1
  fi
done
exit $status
