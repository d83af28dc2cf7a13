include(GNUInstallDirs)

# Scenes, shaders and fonts are inside the program. Its libraries are found where they were when it was linked.
set_target_properties(warpglass PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS warpglass)
install(FILES resources/desktop/warpglass.svg DESTINATION "${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps")

set(documents "${CMAKE_INSTALL_DATADIR}/doc/warpglass")
install(FILES README.md CHANGELOG.md LICENSE NOTICES.md DESTINATION "${documents}")
install(DIRECTORY docs examples DESTINATION "${documents}")

# The entry names the program by its path, which `cmake --install --prefix` settles only then.
install(CODE "
  cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX OUTPUT_VARIABLE prefix)
  cmake_path(APPEND prefix \"${CMAKE_INSTALL_BINDIR}\" warpglass OUTPUT_VARIABLE warpglass_program)
  configure_file(\"${PROJECT_SOURCE_DIR}/resources/desktop/warpglass.desktop\" \"${PROJECT_BINARY_DIR}/\" @ONLY)")
install(FILES "${PROJECT_BINARY_DIR}/warpglass.desktop" DESTINATION "${CMAKE_INSTALL_DATADIR}/applications")

# The licences of what NOTICES.md lists. conda keeps each beside the unpacked package, not in the environment.
set(embedded font-ttf-dejavu-sans-mono font-ttf-source-code-pro font-ttf-ubuntu cli11 glm libboost-headers nlohmann_json
  tomlplusplus)
if(WARPGLASS_HAS_CUDA)
  list(APPEND embedded cuda-cccl_linux-64 cuda-cudart-static_linux-64)
endif()
foreach(package IN LISTS embedded)
  set(texts "")
  foreach(environment IN ITEMS "$ENV{CONDA_PREFIX}" "$ENV{PREFIX}" "$ENV{BUILD_PREFIX}")
    file(GLOB records "${environment}/conda-meta/${package}-[0-9]*.json")
    foreach(record IN LISTS records)
      file(READ "${record}" json)
      string(JSON unpacked ERROR_VARIABLE ignored GET "${json}" extracted_package_dir)
      file(GLOB found "${unpacked}/info/licenses/*")
      if(found)
        set(texts ${found})
      endif()
    endforeach()
  endforeach()
  if(texts)
    install(FILES ${texts} DESTINATION "${documents}/licences/${package}")
  else()
    install(CODE "message(WARNING \"The licence of ${package} was not found. Add it before you pass this on; see NOTICES.md.\")")
  endif()
endforeach()
