find_package(PkgConfig REQUIRED)
pkg_check_modules(cfitsio REQUIRED IMPORTED_TARGET cfitsio)
find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(GDAL 3.9 CONFIG REQUIRED)
find_package(simdutf REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)

# Globbed, so that a new simulation needs no edit here.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
if(NOT WARPGLASS_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX "(\\.cu$|/(device|process)/cuda/)")
endif()

if(NOT OpenCL_FOUND)
  list(FILTER sources EXCLUDE REGEX "/device/opencl/")
endif()

# Machine code also runs on the later cards of its major version, so these five cover Turing to Blackwell: sm_80 serves
# sm_86 and sm_89, sm_100 serves sm_103, and sm_120 serves sm_121. The driver compiles the PTX for what comes after.
set(every_card 75-real 80-real 90-real 100-real 120-real)
if(WARPGLASS_PACKAGE)
  set(CMAKE_CUDA_ARCHITECTURES ${every_card} 120-virtual)
endif()

# A kernel that launches kernels needs a link step on the device, which would slow all the others.
set(nested_launches "${CMAKE_CURRENT_SOURCE_DIR}/lessons/divergence/adaptive.cu")
list(REMOVE_ITEM sources "${nested_launches}")

add_library(warpglass_compute STATIC ${sources})
build_fast(warpglass_compute)
target_link_libraries(warpglass_compute PUBLIC warpglass_options
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::cfitsio GDAL::GDAL JPEG::JPEG PNG::PNG
          simdutf::simdutf TBB::tbb ZLIB::ZLIB ${CMAKE_DL_LIBS})
# The first two flags let loops with sqrt and ?: vectorise. Without contraction, the AVX2 and
# baseline loops give the same bits.
target_compile_options(warpglass_compute PUBLIC
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math;-ffp-contract=off;-fopenmp-simd>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math>")
# A profiler's line numbers name the builder's files.
if(NOT WARPGLASS_PACKAGE)
  target_compile_options(warpglass_compute PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>")
endif()
if(WARPGLASS_HAS_CUDA)
  # Static, so that the program starts on a machine with no driver.
  target_link_libraries(warpglass_compute PUBLIC CUDA::cudart_static)
  add_library(warpglass_nested_launches STATIC "${nested_launches}")
  set_target_properties(warpglass_nested_launches PROPERTIES
    CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON CUDA_ARCHITECTURES "${every_card}")
  target_link_libraries(warpglass_nested_launches PRIVATE warpglass_options)
  target_link_libraries(warpglass_compute PRIVATE warpglass_nested_launches)
endif()

if(OpenCL_FOUND)
  target_link_libraries(warpglass_compute PRIVATE OpenCL::OpenCL)
endif()

# Kernel text, to compile at run time and to show.
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS *_kernels.h escape_picture.h portable.h cuda_names.h *.cu *.cuh *_cpu.cpp *_cpu.h cpu_loops.h multiplier.cpp simplex_batch.cpp)
embed_files(warpglass_compute FUNCTION kernel_sources BASE "${PROJECT_SOURCE_DIR}" FILES ${kernel_files})

embed_files(warpglass_compute FUNCTION recorded_results FILES "${PROJECT_SOURCE_DIR}/resources/results/h200.json")
embed_files(warpglass_compute FUNCTION recorded_kernel_times FILES "${PROJECT_SOURCE_DIR}/resources/results/h200-kernels.jsonl")
