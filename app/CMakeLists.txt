# The application's library, the files that are embedded in it, and the warpglass program.
find_package(imgui REQUIRED)  # Before implot, which needs it but does not look for it.
find_package(implot REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Widgets OpenGLWidgets)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg>=3)
find_path(boost_headers boost/beast/version.hpp REQUIRED)
find_library(cmark_library cmark-gfm REQUIRED)
find_library(cmark_extensions_library cmark-gfm-extensions REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS */*.cpp)
add_library(warpglass_app STATIC ${sources})
build_fast(warpglass_app HEADERS nlohmann/json.hpp APART cli/arguments.cpp video/helper_programs.cpp)
target_link_libraries(warpglass_app
  PUBLIC warpglass_render
  PRIVATE imgui::imgui implot::implot Qt6::Widgets Qt6::OpenGLWidgets CLI11::CLI11
          nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus ZLIB::ZLIB PkgConfig::turbojpeg
          ${cmark_extensions_library} ${cmark_library})
target_include_directories(warpglass_app SYSTEM PRIVATE "${boost_headers}")
# Qt's `emit` breaks TBB. Without charconv, toml++ would write 9.81 with seventeen digits.
target_compile_definitions(warpglass_app PRIVATE QT_NO_KEYWORDS TOML_FLOAT_CHARCONV=1 IMGUI_DEFINE_MATH_OPERATORS
  WARPGLASS_VERSION="${PROJECT_VERSION}")
# Where the environment's programs are. A package has its own beside it.
set(tools "")
if(NOT WARPGLASS_PACKAGE)
  find_program(ffmpeg_program ffmpeg)
  get_filename_component(tools "${ffmpeg_program}" DIRECTORY)
endif()
set_property(SOURCE video/helper_programs.cpp PROPERTY COMPILE_DEFINITIONS WARPGLASS_TOOLS="${tools}")
# Nothing here is a hot loop, and -O1 builds it in half the time.
target_compile_options(warpglass_app PRIVATE $<$<CONFIG:Release>:-O1>)

file(GLOB_RECURSE scenes CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/scenes/*.toml")
embed_files(warpglass_app FUNCTION scene_files BASE "${PROJECT_SOURCE_DIR}/resources/scenes" FILES ${scenes})

# In the order of the course.
set(lectures how-a-gpu-works memory-and-tiling parallel-patterns irregular-data-and-tensor-cores
  conservation-laws-on-a-gpu brute-force-in-astronomy)
list(TRANSFORM lectures REPLACE ".+" "${PROJECT_SOURCE_DIR}/resources/lectures/\\0.toml")
embed_files(warpglass_app FUNCTION lecture_files BASE "${PROJECT_SOURCE_DIR}/resources" FILES ${lectures})

file(GLOB_RECURSE thumbnails CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/thumbnails/*.png")
embed_files(warpglass_app FUNCTION thumbnail_files BASE "${PROJECT_SOURCE_DIR}/resources/thumbnails" FILES ${thumbnails})
embed_files(warpglass_app FUNCTION icon_files FILES "${PROJECT_SOURCE_DIR}/resources/desktop/warpglass.svg")

file(GLOB web CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/web/*")
embed_files(warpglass_app FUNCTION web_files FILES ${web} "${PROJECT_SOURCE_DIR}/resources/desktop/warpglass.svg")

file(GLOB manual CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
embed_files(warpglass_app FUNCTION manual_files FILES "${PROJECT_SOURCE_DIR}/README.md" ${manual}
  "${PROJECT_SOURCE_DIR}/CHANGELOG.md" "${PROJECT_SOURCE_DIR}/NOTICES.md")

set(fonts)
foreach(name Ubuntu-R.ttf Ubuntu-M.ttf Ubuntu-RI.ttf SourceCodePro-Regular.ttf DejaVuSans.ttf)
  find_file(font_${name} ${name} REQUIRED PATHS "$ENV{CONDA_PREFIX}/fonts" "$ENV{PREFIX}/fonts" /usr/share/fonts/truetype
            PATH_SUFFIXES ubuntu dejavu source-code-pro NO_CMAKE_FIND_ROOT_PATH)
  list(APPEND fonts "${font_${name}}")
endforeach()
embed_files(warpglass_app FUNCTION font_files FILES ${fonts})

add_executable(warpglass main.cpp)
target_link_libraries(warpglass PRIVATE warpglass_app)
