#!/usr/bin/env bash
# Uses the archive on three systems that have no conda, as a user who is not root and cannot write to it.
# It needs root itself, and debootstrap: ./run env scripts/package_proof.sh ARCHIVE FOLDER [DEBIAN RELEASE]
#
# The systems are made in FOLDER, and kept for the next time. What each run wrote is in its home/user.
#   bare         the smallest Debian
#   old-glibc    only BusyBox, and the glibc of the compiler's sysroot, which is the oldest that the archive is for
#   desktop      that Debian with Mesa, PoCL, Xvfb and Weston
# shellcheck disable=SC2329
set -euo pipefail

root=$(cd -- "$(dirname -- "$0")/.." && pwd -P)
readonly root user=1000:1000 program="/opt/moved here/bin/warpglass"
readonly without_opengl=(compute geotiff netcdf kernel_lab encoders poppler other_libraries documents)

# inside SYSTEM COMMAND...: runs a command as the user, with none of this machine's variables.
inside() {
  env -i HOME=/home/user PATH=/usr/bin:/bin LANG=C.UTF-8 XDG_RUNTIME_DIR=/tmp/screens/wayland \
    "$(command -v chroot)" --userspec=$user "$1" /bin/sh -c 'cd && exec "$@"' - "${@:2}"
}

wait_for_socket() {
  for _ in {1..300}; do
    [[ -S $1 ]] && return
    sleep 0.1
  done
  echo "no display server made $1" >&2
  return 1
}

# X11 is on :1. Weston shows its screen on :2, and takes its keys from there.
start_displays() {
  local system=$1
  install -d -m 1777 "$system/tmp/.X11-unix"
  inside "$system" mkdir -p -m 700 /tmp/screens/{xcb,wayland}
  inside "$system" Xvfb :1 -noreset -screen 0 1024x640x24 -fbdir /tmp/screens/xcb &
  inside "$system" Xvfb :2 -noreset -screen 0 1024x640x24 -fbdir /tmp/screens/wayland &
  wait_for_socket "$system/tmp/.X11-unix/X1"
  wait_for_socket "$system/tmp/.X11-unix/X2"
  inside "$system" env DISPLAY=:2 weston --backend=x11-backend.so --use-pixman --socket=socket --width=1024 --height=640 &
  wait_for_socket "$system/tmp/screens/wayland/socket"
  inside "$system" env DISPLAY=:2 timeout 60 xdotool search --sync --class weston windowfocus
}

# These two are this script again, each in namespaces of its own. Leaving them ends the servers and undoes the mounts.
case ${1:-} in
  --enter)
    system=$2
    mount -t proc proc "$system/proc"
    mount --rbind /dev "$system/dev"
    mount -t sysfs -o ro sysfs "$system/sys"
    mount -t tmpfs tmpfs "$system/tmp"
    mount --bind -o ro "$system/../opt" "$system/opt"
    "$system/../old-glibc/bin/busybox" ip link set lo up
    if [[ -x $system/usr/bin/Xvfb ]]; then start_displays "$system" &>"$system/home/user/displays.log"; fi
    unshare --mount "$0" --use "${@:2}"
    exit
    ;;
  --use)
    system=$2
    # The display servers brought these, but the archive must not depend on them.
    for folder in "$system"/{etc/fonts,usr/share/fonts,usr/share/X11}; do
      if [[ -d $folder ]]; then mount -t tmpfs tmpfs "$folder"; fi
    done
    inside "$system" ln -s "$program" link
    inside "$system" sh /opt/package_use.sh /home/user/link /opt/inputs "${@:3}"
    exit
    ;;
esac

if (($# < 2 || EUID != 0)); then
  echo "usage, as root: ./run env scripts/package_proof.sh ARCHIVE FOLDER [DEBIAN RELEASE]" >&2
  exit 2
fi
archive=$(realpath "$1") folder=$(realpath -m "$2")
readonly archive folder release=${3:-bullseye}
if [[ -e $folder && ! -e $folder/.package-proof ]]; then
  echo "$folder was not made by this script; name a new folder" >&2
  exit 2
fi
mkdir -p "$folder"
touch "$folder/.package-proof"

make_bare() { debootstrap --variant=minbase "$release" "$1"; }

make_desktop() {
  cp -a "$folder/bare" "$1"
  local -a apt=(env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive chroot "$1" apt-get -y)
  "${apt[@]}" update
  "${apt[@]}" install --no-install-recommends libegl-mesa0 libglx-mesa0 libgl1-mesa-dri pocl-opencl-icd xvfb xdotool \
    weston busybox-static
}

make_old_glibc() {
  mkdir -p "$1"/{bin,dev,opt,proc,sys,tmp,usr}
  cp -a "$CONDA_BUILD_SYSROOT"/lib64/ "$1/lib64"
  ln -s ../bin ../lib64 "$1/usr"
  cp "$folder/desktop/bin/busybox" "$1/bin"
  chroot "$1" /bin/busybox --install -s /bin
}

for system in bare desktop old-glibc; do
  [[ -d $folder/$system ]] && continue
  echo "making $folder/$system, with a log beside it"
  rm -rf "$folder/$system.part"
  "make_${system/-/_}" "$folder/$system.part" &>"$folder/$system.log"
  mv "$folder/$system.part" "$folder/$system"
done

rm -rf "${folder:?}/opt"
mkdir "$folder/opt"
tar -C "$folder/opt" -xzf "$archive"
mv "$folder"/opt/warpglass-* "$folder${program%/bin/*}"
cp "$root/tests/scripts/package_use.sh" "$folder/opt"
bash "$root/tests/scripts/package_inputs.sh" "$folder/opt/inputs"

status=0
prove() {
  local system=$folder/$1
  echo "== $1: $(chroot "$system" /bin/sh -c '/lib64/libc.so.6 || /lib/x86_64-linux-gnu/libc.so.6' 2>/dev/null | sed -n 1p)"
  rm -rf "$system/home/user"
  install -d -o ${user%:*} -g ${user#*:} "$system/home/user"
  unshare --mount --net --pid --ipc --fork --kill-child "$0" --enter "$system" "${@:2}" || status=1
}
prove bare "${without_opengl[@]}"
prove old-glibc "${without_opengl[@]}"
prove desktop opencl video slides serve x11 wayland
exit $status
