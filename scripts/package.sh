#!/usr/bin/env bash
# Packs a build, with all that it takes from the environment, into one archive in the build's folder.
# ./run package runs this inside the environment: scripts/package.sh BUILD
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
unset LD_LIBRARY_PATH LD_PRELOAD

root=$(cd -- "$(dirname -- "$0")/.." && pwd -P)
build=$(realpath "$1")
name=warpglass-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$build/CMakeCache.txt")-linux-x86_64
readonly root build name glibc_floor=2.28 prefix=$CONDA_PREFIX stage=$build/$name

say() { printf 'warpglass: %s\n' "$*" >&2; }
die() {
  say "$*"
  exit 1
}

# Each file that has been taken from the environment, by its path there.
readonly taken=$build/taken.txt

# take FROM [TO]: copies a file or a folder of the environment into the archive, following links.
take() {
  local to=$stage/${2:-$1}
  mkdir -p "${to%/*}"
  cp -RLT "$prefix/$1" "$to"
  find -L "$prefix/$1" -type f -print0 | xargs -0 realpath --relative-to="$prefix" >>"$taken"
}

# field_of RECORD NAME: reads conda's record of a package.
field_of() { sed -n "s/^ \{1,4\}\"$2\": \"\(.*\)\",\?\$/\1/p" "$1" | head -n 1; }

# Prints the environment's libraries that these files load, by their paths there.
libraries_of() {
  ldd "$@" | sed -n 's/.* => \(\/.*\) (0x.*/\1/p' | xargs -d '\n' realpath --no-symlinks --relative-base="$prefix" |
    grep -v '^/' | sort -u
}

take_program() {
  cmake --install "$build" --prefix "$stage" --strip >/dev/null
  mkdir "$stage/libexec"
  mv "$stage/bin/warpglass" "$stage/libexec"
  # shellcheck disable=SC2016
  cmake -DPROGRAM="$stage/libexec/warpglass" \
    -P <(echo 'file(RPATH_SET FILE "${PROGRAM}" NEW_RPATH "$ORIGIN/../lib")') >/dev/null
  install "$root"/packaging/archive/warpglass{,-add-to-menu} "$stage/bin"
  sed -i 's/^Exec=.*/Exec=warpglass %f/' "$stage/share/applications/warpglass.desktop"
}

take_libraries() {
  local file libraries
  # The linker knows nothing of these, which are opened at run time. SDL2, which ImGui links, opens SDL3.
  local -a opened=(
    lib/lib{EGL.so.1,GL.so.1,GLX.so.0,OpenGL.so.0,SDL3.so.0,tbbmalloc.so.2} lib/gdalplugins/gdal_netCDF.so
    lib/libnvrtc.so.13 lib/libnvrtc-builtins.so.13.0
    lib/qt6/plugins/platforms/libq{xcb,wayland,offscreen}.so
    lib/qt6/plugins/imageformats/libq{gif,jpeg,svg,tiff,webp}.so
    lib/qt6/plugins/{platforminputcontexts,platformthemes,xcbglintegrations}
    lib/qt6/plugins/wayland-{decoration-client,shell-integration}
    lib/qt6/plugins/wayland-graphics-integration-client/libqt-plugin-wayland-egl.so
  )
  mapfile -t opened < <(cd "$prefix" && find -L "${opened[@]}" -type f || echo "a missing library")
  libraries=$(libraries_of "$build/warpglass" "${opened[@]/#/$prefix/}")
  for file in $(printf '%s\n' "${opened[@]}" "$libraries" | sort -u); do take "$file"; done
}

# ffmpeg and Poppler have a folder of libraries to themselves. In the program's, their libdrm and X libraries would
# replace those that the machine's graphics driver was built with.
take_tools() {
  local file libraries
  for file in bin/{ffmpeg,pdffonts,pdfinfo,pdftoppm} share/poppler; do take "$file" "tools/$file"; done
  libraries=$(libraries_of "$prefix"/bin/{ffmpeg,pdffonts,pdfinfo,pdftoppm})
  mkdir "$stage/tools/lib"
  for file in $libraries lib/libSDL3.so.0; do
    if [[ -e $stage/$file ]]; then ln -sr "$stage/$file" "$stage/tools/$file"; else take "$file" "tools/$file"; fi
  done
  ln -s ../tools/bin/ffmpeg "$stage/libexec/ffmpeg"
  for file in pdffonts pdfinfo pdftoppm; do install "$root/packaging/archive/poppler" "$stage/libexec/$file"; done
}

take_data() {
  local folder
  for folder in share/{gdal,proj,X11/locale,X11/xkb}; do take "$folder"; done
  take fonts share/fonts/truetype
  cp "$root/packaging/archive/fonts.conf" "$stage/share/fonts"
  # The kernel lab looks for CUDA's headers beside NVRTC's folder.
  take targets/x86_64-linux/include include
}

# replace_path FILE OLD NEW: the new path is padded with slashes to the old one's length, so that nothing in the file moves.
replace_path() {
  local padding pattern
  printf -v padding '%*s' $((${#2} - ${#3})) ''
  # shellcheck disable=SC2001
  pattern=$(sed 's/[][\\.*^$|]/\\&/g' <<<"$2")
  sed -i "s|$pattern|${3/\//${padding// //}/}|g" "$1"
}

# conda writes the environment's path into its libraries. Settings, such as the lists of OpenCL and EGL drivers, and
# shared data, such as cursors, now come from the machine. Plug-ins never do, since they were built for other libraries.
forget_environment() {
  local file
  grep -rlFZ "$prefix" "$stage" | while IFS= read -rd '' file; do
    replace_path "$file" "$prefix/share" /usr/share
    replace_path "$file" "$prefix/etc" /etc
    replace_path "$file" "$prefix/var" /var
    replace_path "$file" "$prefix" /nonexistent
  done
}

# Poppler has the length of its data folder's name compiled in, so conda's shortened name finds nothing. The package's
# own copy of the library still has a name of that length.
relocate_poppler() {
  local library original
  library=$(echo "$stage"/tools/lib/libpoppler.so.*)
  original=$(field_of "$prefix"/conda-meta/poppler-[0-9]*.json extracted_package_dir)/lib/${library##*/}
  cp -L "$original" "$library"
  replace_path "$library" "$(grep -aoE '/[[:print:]]+/share/poppler' "$original")" ./share/poppler
}

# Copies the licence of each package that gave a file, and lists them all. A package whose licence asks for its source
# also gives its recipe, which has the source's address, the patches and the build script.
take_licences() {
  local licences=$stage/share/doc/warpglass/licences records record package licence info sources
  records=$(grep -lFf <(sed 's/.*/"&"/' "$taken" | sort -u) "$prefix"/conda-meta/*.json)
  mkdir -p "$licences"
  printf 'package\tversion\tbuild\tlicence\tsource\n' >"$licences/packages.tsv"
  while read -r record; do
    package=$(field_of "$record" name)
    licence=$(field_of "$record" license)
    info=$(field_of "$record" extracted_package_dir)/info
    [[ -d $info/recipe ]] || die "conda's cache has lost $package and its licence; delete $prefix, and run this again"
    if [[ -d $info/licenses ]]; then cp -RLT "$info/licenses" "$licences/$package"; fi
    if [[ $licence =~ GPL|MPL ]]; then mkdir -p "$licences/$package" && cp -RLT "$info/recipe" "$licences/$package/recipe"; fi
    sources=$(source_addresses "$info/recipe")
    printf '%s\t%s\t%s\t%s\t%s\n' "$package" "$(field_of "$record" version)" "$(field_of "$record" build)" "$licence" \
      "$sources" >>"$licences/packages.tsv"
  done <<<"$records"
}

# The addresses in the source section of a recipe, as conda-build or rattler-build has filled it in.
source_addresses() {
  local recipe=$1/meta.yaml
  [[ -e $recipe ]] || recipe=$1/rendered_recipe.yaml
  awk '/^ *[a-z_]+:/ && match($0, /[^ ]/) <= depth { depth = 0 }
       /^ *source:$/ { depth = match($0, /[^ ]/) }
       depth && !/^ *#/ && match($0, /(https?|ftp|git):\/\/[^ ]+/) { print substr($0, RSTART, RLENGTH) }' "$recipe" |
    sort -u | paste -sd ' '
}

rm -rf "$stage" "$stage.tar.gz" "$taken"
say "gathering the libraries, programs and data"
take_program
take_libraries
take_tools
take_data
take_licences
relocate_poppler
forget_environment
chmod -R u+w,go-w,a+rX "$stage"
"$root/scripts/package_check.sh" "$stage" "$glibc_floor" "$prefix" "$root" >&2
# gzip is the one compressor that every system has.
tar -C "$build" --sort=name --owner=0 --group=0 --numeric-owner -czf "$stage.tar.gz.part" "$name"
mv "$stage.tar.gz.part" "$stage.tar.gz"
say "made $stage.tar.gz ($(du -m "$stage.tar.gz" | cut -f 1) MiB), for glibc $glibc_floor and newer"
