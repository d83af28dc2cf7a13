find_package(Catch2 3 REQUIRED)
find_package(GSL REQUIRED)
find_package(imgui REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(PNG REQUIRED)
find_package(GDAL CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_path(opencl_headers CL/cl.h REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
pkg_check_modules(xcb REQUIRED IMPORTED_TARGET xcb)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg)
find_package(simdutf REQUIRED)
include(Catch)

add_library(warpglass_faults MODULE faults/shim.cpp)
target_link_libraries(warpglass_faults PRIVATE warpglass_options ${CMAKE_DL_LIBS})
target_include_directories(warpglass_faults SYSTEM PRIVATE "${opencl_headers}")
# It is loaded into programs that are not ours too.
target_compile_options(warpglass_faults PRIVATE -fno-sanitize=all)
target_link_options(warpglass_faults PRIVATE -fno-sanitize=all)
set_target_properties(warpglass_faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# A program of its own, so that the tests do not need GSL and its BLAS to start.
add_executable(gsl_simplex peers/gsl_simplex.cpp)
target_link_libraries(gsl_simplex PRIVATE warpglass_options GSL::gsl)
set_target_properties(gsl_simplex PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(meshoptimizer_simplify peers/meshoptimizer_simplify.cpp)
target_link_libraries(meshoptimizer_simplify PRIVATE warpglass_options meshoptimizer::meshoptimizer)
set_target_properties(meshoptimizer_simplify PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/faults/shim.cpp$|/peers/|/fuzz/fuzzer.cpp$")
add_executable(warpglass_tests ${sources})
build_fast(warpglass_tests HEADERS catch2/catch_test_macros.hpp nlohmann/json.hpp APART support/support.cpp compute/kernel_lab/property_test.cpp)
target_link_libraries(warpglass_tests PRIVATE
  warpglass_app Catch2::Catch2WithMain nlohmann_json::nlohmann_json PkgConfig::xcb PNG::PNG GDAL::GDAL ZLIB::ZLIB
  PkgConfig::epoxy PkgConfig::turbojpeg simdutf::simdutf imgui::imgui)
# The time goes into the libraries under test, so optimising the tests would only slow the build.
target_compile_options(warpglass_tests PRIVATE $<$<CONFIG:Release>:-O0>)
set_source_files_properties(support/support.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPGLASS_SOURCE="${PROJECT_SOURCE_DIR}")
set_source_files_properties(compute/kernel_lab/property_test.cpp PROPERTIES
  COMPILE_DEFINITIONS WARPGLASS_HOST_COMPILER="${CMAKE_CXX_COMPILER}")
catch_discover_tests(warpglass_tests DISCOVERY_MODE PRE_TEST ADD_TAGS_AS_LABELS PROPERTIES TIMEOUT 900)

# Only the readers report their coverage, so the rest of this build serves for the tests.
add_library(warpglass_fuzz_entry OBJECT fuzz/fuzzer.cpp)
target_link_libraries(warpglass_fuzz_entry PRIVATE warpglass_options)
if(WARPGLASS_FUZZ)
  set(root "${PROJECT_SOURCE_DIR}")
  file(GLOB_RECURSE readers "${root}/compute/base/*.cpp" "${root}/compute/formula/*.cpp" "${root}/compute/io/*.cpp"
       "${root}/compute/core/*.cpp" "${root}/compute/lessons/results.cpp" "${root}/app/scene/*.cpp"
       "${root}/app/lecture/*.cpp" "${root}/app/video/carried_text.cpp" "${root}/app/video/ffmpeg.cpp"
       "${root}/render/gl/png.cpp" "${root}/compute/kernel_lab/ptx/*.cpp" "${root}/compute/kernel_lab/tracer/*.cpp"
       "${root}/compute/kernel_lab/source/*.cpp" "${root}/compute/kernel_lab/launches.cpp")
  # The evaluator reads nothing, and a report from each of its lanes would stall the tests that search.
  list(FILTER readers EXCLUDE REGEX "/formula/evaluator.cpp$")
  set_property(SOURCE ${readers} TARGET_DIRECTORY warpglass_compute warpglass_render warpglass_app
               APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
  add_executable(warpglass_fuzz fuzz/readers.cpp fuzz/samples.cpp fuzz/kernel_readers.cpp fuzz/mesh_readers.cpp)
  target_link_libraries(warpglass_fuzz PRIVATE warpglass_fuzz_entry warpglass_app)
  target_link_options(warpglass_fuzz PRIVATE -fsanitize=fuzzer)
endif()

add_test(NAME "An installed program runs by itself"
         COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/scripts/install.sh" "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}")
add_test(NAME "The run script sets up a fresh machine" COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/scripts/run_script.sh")
add_test(NAME "The archive's check finds what another machine would lack"
         COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/scripts/package_check.sh" "${CMAKE_CXX_COMPILER}")
