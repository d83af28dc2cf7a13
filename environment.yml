# The toolchain and the libraries. ./run makes this environment again whenever the file changes.
name: warpglass
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - cmake>=4,<5
  - ninja=1
  - ccache=4
  - pkg-config
  - gxx=14
  # The oldest glibc that the program runs on.
  - sysroot_linux-64=2.28
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-nvrtc-dev
  # OpenCL. The loader reads only the environment's list of drivers; ocl-icd-system adds the machine's.
  - ocl-icd=2
  - ocl-icd-system
  - opencl-headers
  # Window and drawing. Mesa comes from the system, so that it cannot hide the machine's own driver.
  - qt6-main=6.11
  - imgui=1.92.3
  - implot=0.17
  - glm=1.0
  - epoxy=1.5
  - libgl-devel
  - libegl-devel
  - libopengl-devel
  - libvulkan-headers
  - fonts-conda-forge
  # Computing, files and the command line
  - tbb-devel
  - cli11=2
  - tomlplusplus=3.3
  - nlohmann_json=3
  - libpng=1.6
  - libgdal-core=3.12
  - libgdal-netcdf=3.12
  # Otherwise PROJ may bring an old sqlite, whose library replaces the one that GDAL needs.
  - sqlite>=3.40
  - simdutf=8
  - cfitsio=4
  - zlib=1
  # Lectures: Markdown, and the pdftoppm program for the pages of a PDF.
  - cmark-gfm
  - poppler
  # warpglass serve: Beast for HTTP and WebSocket, and JPEG for the frames.
  - libboost-headers=1.91
  - libjpeg-turbo=3
  # Video. The GPL build has the H.264 encoder; Warpglass only runs it, as a program.
  - ffmpeg=*=gpl*
  # What the tests link or drive. environment-tools.yml has the rest.
  - catch2=3
  - gsl=2
  - meshoptimizer=1
  - xdotool
  - libcurand-dev
