cmake_minimum_required(VERSION 3.25)
project(warpglass VERSION 0.1.0 LANGUAGES CXX)

option(WARPGLASS_CUDA "Build the CUDA back end when a CUDA compiler is found" ON)
option(WARPGLASS_OPENCL "Build the OpenCL back end when its loader and headers are found" ON)
option(WARPGLASS_REQUIRE_CUDA "Fail when no CUDA compiler is found" OFF)
option(WARPGLASS_PACKAGE "Build for other machines: code for every supported card, and no path of this one" OFF)
option(WARPGLASS_FUZZ "Build the libFuzzer program; needs Clang, and a sanitizer" OFF)
set(WARPGLASS_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize lists them")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Qt leaves this in the cache. It would give compute/ another flag the second time, and so rebuild all of it.
unset(THREADS_HAVE_PTHREAD_ARG CACHE)

if(WARPGLASS_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(WARPGLASS_CUDA AND CMAKE_CUDA_COMPILER)
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 90-real 75-virtual)
  endif()
  set(CMAKE_CUDA_STANDARD 20)
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  set(WARPGLASS_HAS_CUDA ON)
elseif(WARPGLASS_REQUIRE_CUDA)
  message(FATAL_ERROR "No CUDA compiler was found")
else()
  set(WARPGLASS_HAS_CUDA OFF)
endif()

if(WARPGLASS_OPENCL)
  find_package(OpenCL 1.2)
endif()

include(cmake/Embed.cmake)
include(cmake/FastBuild.cmake)

add_library(warpglass_options INTERFACE)
target_include_directories(warpglass_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(warpglass_options INTERFACE
  WARPGLASS_HAS_CUDA=$<BOOL:${WARPGLASS_HAS_CUDA}> WARPGLASS_HAS_OPENCL=$<BOOL:${OpenCL_FOUND}>)
target_compile_options(warpglass_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wfloat-conversion;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>")

if(WARPGLASS_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${WARPGLASS_SANITIZE};-fno-sanitize-recover=all;-g1>")
  add_link_options(-fsanitize=${WARPGLASS_SANITIZE})
endif()

add_subdirectory(compute)
add_subdirectory(render)
add_subdirectory(app)
include(cmake/Install.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
