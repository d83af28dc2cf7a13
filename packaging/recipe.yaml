# The conda package; see docs/installing.md. Keep the versions in step with environment.yml.
package:
  name: warpglass
  version: 0.1.0

source:
  path: ..

build:
  script:
    env:
      # Name a folder here, and pass --no-build-id, and a second build comes from the compiler's cache.
      CCACHE_DIR: ${{ env.get("CCACHE_DIR", default="") }}
    content:
      - export CCACHE_DIR="${CCACHE_DIR:-$SRC_DIR/ccache}" CCACHE_COMPILERCHECK=content
      - export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
      - >-
        cmake -S . -B build-conda -G Ninja ${CMAKE_ARGS} -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$PREFIX"
        -DCMAKE_UNITY_BUILD=ON -DBUILD_TESTING=OFF -DWARPGLASS_REQUIRE_CUDA=ON -DCMAKE_REQUIRE_FIND_PACKAGE_OpenCL=ON
        -DCMAKE_CXX_COMPILER_LAUNCHER="ccache;compiler_type=gcc" -DCMAKE_CUDA_COMPILER_LAUNCHER=ccache
        -DWARPGLASS_PACKAGE=ON
      - cmake --build build-conda --parallel "$CPU_COUNT"
      - cmake --install build-conda

requirements:
  build:
    - cmake >=4,<5
    - ninja
    - ccache 4.*
    - pkg-config
    - gxx_linux-64 14.*
    - sysroot_linux-64 2.28.*
    - cuda-version 13.0.*
    - cuda-nvcc_linux-64
  host:
    - cuda-version 13.0.*
    - cuda-cudart-dev
    - cuda-cudart-static
    - cuda-nvrtc-dev
    - ocl-icd 2.*
    - opencl-headers
    - qt6-main 6.11.*
    - imgui 1.92.3.*
    - implot 0.17.*
    - glm 1.0.*
    - epoxy 1.5.*
    - libgl-devel
    - libglx-devel
    - libegl-devel
    - libopengl-devel
    - libvulkan-headers
    - fonts-conda-forge
    - tbb-devel
    - cli11 2.*
    - tomlplusplus 3.3.*
    - nlohmann_json 3.*
    - libpng 1.6.*
    - libgdal-core 3.12.*
    - simdutf 8.*
    - cfitsio 4.*
    - zlib
    - cmark-gfm
    - libboost-headers 1.91.*
    - libjpeg-turbo 3.*
  run:
    # A newer NVRTC would need a newer driver.
    - cuda-version 13.0.*
    - cuda-nvrtc
    # The headers that the kernel lab offers.
    - cuda-cccl_linux-64
    - cuda-crt-dev_linux-64
    - cuda-cudart-dev_linux-64
    - libcurand-dev
    # Only the GPL build has the H.264 encoder.
    - ffmpeg * gpl*
    - poppler
    - libgdal-netcdf
    # PROJ takes any sqlite, and an old one would overwrite the library that GDAL needs.
    - sqlite >=3.40
    - ocl-icd-system
  ignore_run_exports:
    by_name:
      - cuda-cudart

tests:
  - script:
      - warpglass compute euler/sod --backend cpu --out sod
      - test -s sod/density.npy
      - ffmpeg -hide_banner -encoders | grep libx264
  - package_contents:
      bin:
        - warpglass
      files:
        - share/applications/warpglass.desktop
        - share/icons/hicolor/scalable/apps/warpglass.svg
        - share/doc/warpglass/licences/font-ttf-ubuntu/*

about:
  summary: Shows GPU computations live, as they run
  license: MIT
  license_file:
    - LICENSE
    - NOTICES.md
