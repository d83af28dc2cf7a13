# build_fast(TARGET [HEADERS header...] [APART file...])
# With CMAKE_UNITY_BUILD, each folder's C++ is compiled as one file, after a precompiled header of the standard
# library and HEADERS. Most of a small file's time goes on parsing those, so this is about four times faster.
# The price is that names in the unnamed namespaces of one folder must differ. Files in APART stay by themselves,
# as do those that begin with a #define, which would reach their neighbours.
function(build_fast target)
  if(NOT CMAKE_UNITY_BUILD)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "HEADERS;APART")
  set(standard algorithm any array atomic charconv chrono cmath condition_variable deque filesystem format fstream
      functional iostream map memory mutex numbers numeric optional random ranges set span sstream string thread
      variant vector)
  foreach(header IN LISTS standard ARG_HEADERS)
    target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
  endforeach()

  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    file(STRINGS "${source}" defines LIMIT_INPUT 300 REGEX "^#define")
    if(path IN_LIST ARG_APART OR defines)
      continue()
    elseif(path MATCHES "\\.cu$")
      # nvcc has no precompiled headers, so its groups are larger.
      string(REGEX MATCH "^(lessons|simulations/fluids|simulations/geometry|simulations)" folder "${folder}")
    endif()
    string(MAKE_C_IDENTIFIER "all_${folder}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
