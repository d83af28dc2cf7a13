find_package(PkgConfig REQUIRED)
pkg_check_modules(cfitsio REQUIRED IMPORTED_TARGET cfitsio)
find_package(PNG REQUIRED)
find_package(TBB REQUIRED)
find_package(TIFF 4.5 REQUIRED)

# Globbed, so that a new simulation needs no edit here.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
if(NOT WARPGLASS_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX "(\\.cu$|/device/cuda/)")
endif()

if(NOT OpenCL_FOUND)
  list(FILTER sources EXCLUDE REGEX "/device/opencl/")
endif()

add_library(warpglass_compute STATIC ${sources})
target_link_libraries(warpglass_compute PUBLIC warpglass_options 
  PRIVATE PkgConfig::cfitsio PNG::PNG TBB::tbb TIFF::TIFF ${CMAKE_DL_LIBS})
# The first two flags let loops with sqrt and ?: vectorise. Without contraction, the AVX2 and
# baseline loops give the same bits.
target_compile_options(warpglass_compute PUBLIC
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math;-ffp-contract=off;-fopenmp-simd>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math;-lineinfo>")
if(WARPGLASS_HAS_CUDA)
  # Static, so that the program starts on a machine with no driver.
  target_link_libraries(warpglass_compute PUBLIC CUDA::cudart_static)
endif()

if(OpenCL_FOUND)
  target_link_libraries(warpglass_compute PRIVATE OpenCL::OpenCL)
endif()

# Kernel text that is compiled at run time.
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS *_kernels.h portable.h group.h)
embed_files(warpglass_compute FUNCTION kernel_sources BASE "${PROJECT_SOURCE_DIR}" FILES ${kernel_files})
