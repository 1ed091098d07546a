# find_package(terracast) gives the target terracast::terracast.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
include("${CMAKE_CURRENT_LIST_DIR}/terracast-targets.cmake")
