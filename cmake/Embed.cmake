# embed_files(TARGET FUNCTION name FILES path... [BASE folder])
# Defines `warpglass::EmbeddedFiles name()` in TARGET. Each file is named by its path from BASE,
# or by its file name alone.
function(embed_files target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "FUNCTION;BASE" "FILES")
  set(blobs "")
  set(entries "")
  set(index 0)
  foreach(path IN LISTS ARG_FILES)
    if(ARG_BASE)
      file(RELATIVE_PATH name "${ARG_BASE}" "${path}")
    else()
      cmake_path(GET path FILENAME name)
    endif()
    set(symbol "${ARG_FUNCTION}_${index}")
    # The hash makes a compiler cache notice a changed file.
    file(MD5 "${path}" hash)
    string(APPEND blobs "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n"
           "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${path}\" # ${hash}\n"
           "${symbol}_end: .byte 0\n.popsection)\");\n")
    string(APPEND entries "    {\"${name}\", {${symbol}, ${symbol}_end}},\n")
    math(EXPR index "${index} + 1")
  endforeach()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded_${ARG_FUNCTION}.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include "compute/base/embedded.h"
@blobs@
namespace warpglass {
EmbeddedFiles @ARG_FUNCTION@() {
  static const EmbeddedFile files[] = {
@entries@  };
  return files;
}
}
]])
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARG_FILES})
  target_sources(${target} PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
