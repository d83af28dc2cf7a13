find_package(glm REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS EGL)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(warpglass_render STATIC ${sources})
build_fast(warpglass_render)
target_link_libraries(warpglass_render
  PUBLIC warpglass_compute glm::glm-header-only
  PRIVATE PkgConfig::epoxy OpenGL::EGL PNG::PNG)

file(GLOB shader_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*")
embed_files(warpglass_render FUNCTION shader_sources FILES ${shader_files})
