# The package is put together in the build tree, from which it can be imported as it is.
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED HINTS "${Python_SITELIB}/nanobind/cmake")
set(package "${CMAKE_CURRENT_BINARY_DIR}/terracast")

file(GLOB bindings CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(terracast_python NB_SUPPRESS_WARNINGS NOMINSIZE ${bindings})
target_link_libraries(terracast_python PRIVATE terracast_shared)
target_compile_options(nanobind-static PRIVATE -w)
# The run path leads from lib/python3.x/site-packages/terracast to lib.
set_target_properties(terracast_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}"
                                                  INSTALL_RPATH "$ORIGIN/../../..")

file(GLOB sources CONFIGURE_DEPENDS terracast/*.py terracast/*.pyi terracast/py.typed)
add_custom_command(
  OUTPUT "${package}/_commands.py"
  COMMAND ${CMAKE_COMMAND} -E copy ${sources} "${package}"
  COMMAND Python::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/generate.py" "${package}"
  DEPENDS terracast_python terracast_shared generate.py ${sources}
  COMMENT "Generating the Python functions and their stubs")
add_custom_target(terracast_package ALL DEPENDS "${package}/_commands.py")

if(SKBUILD)
  set(destination "${SKBUILD_PLATLIB_DIR}/terracast")
  install(TARGETS terracast_python LIBRARY DESTINATION "${destination}")
  install(DIRECTORY "${package}/" DESTINATION "${destination}" FILES_MATCHING PATTERN "*.py" PATTERN "*.pyi"
          PATTERN "py.typed" PATTERN "__pycache__" EXCLUDE)
endif()
