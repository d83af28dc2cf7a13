# shellcheck shell=bash
# Mesa and Xvfb come from the system, never from the environment. Sourced by ./run.

has_library() { PATH=$PATH:/sbin:/usr/sbin ldconfig -p | grep -F "$1" >/dev/null; }
has_opengl() { has_library libEGL_nvidia.so || { has_library libEGL_mesa.so && has_library libGLX_mesa.so; }; }
has_xvfb() { command -v Xvfb >/dev/null; }

# ensure_system_packages [opengl] [xvfb] [weston] [chromium] [zbar]: installs what is missing with apt, or else names it.
ensure_system_packages() {
  local -a missing=() as_root=()
  local need
  for need; do
    case $need in
      opengl) has_opengl || missing+=(libegl-mesa0 libglx-mesa0 libgl1-mesa-dri) ;;
      xvfb) has_xvfb || missing+=(xvfb) ;;
      chromium) command -v chromium >/dev/null || missing+=(chromium) ;;
      weston) command -v weston >/dev/null || missing+=(weston) ;;
      zbar) command -v zbarimg >/dev/null || missing+=(zbar-tools) ;;
    esac
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    as_root=(sudo)
    [[ -t 0 ]] || as_root+=(--non-interactive)
  fi
  if command -v apt-get >/dev/null && { ((EUID == 0)) || command -v sudo >/dev/null; }; then
    say "installing ${missing[*]} with apt"
    "${as_root[@]}" apt-get update -qq >&2 || true
    if "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2; then
      return 0
    fi
  fi
  say "could not install ${missing[*]} (Debian's names); what needs them will not run until you do"
}
