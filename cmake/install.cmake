# What `cmake --install` and the packages hold. The command links the static library, which starts faster. Everyone
# else gets the same objects as a shared library, which brings its own dependencies and finds its own plug-in.
add_library(terracast_shared SHARED $<TARGET_OBJECTS:terracast>)
set_target_properties(terracast_shared PROPERTIES OUTPUT_NAME terracast EXPORT_NAME terracast)
add_dependencies(terracast_shared terracast_neural)
target_compile_features(terracast_shared PUBLIC cxx_std_23)
target_include_directories(terracast_shared PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
get_target_property(libraries terracast LINK_LIBRARIES)
target_link_libraries(terracast_shared PUBLIC fmt::fmt PRIVATE ${libraries})
target_link_options(terracast_shared PRIVATE LINKER:--no-undefined LINKER:-Bsymbolic-functions)

# Otherwise CMake pads their run paths with empty entries, which make the loader search the current folder.
set_target_properties(terracast_command terracast_neural terracast_shared PROPERTIES BUILD_WITH_INSTALL_RPATH ON)

install(TARGETS terracast_command terracast_neural RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
install(TARGETS terracast_shared EXPORT terracast LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY include/terracast DESTINATION include)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(terracast-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT terracast NAMESPACE terracast:: FILE terracast-targets.cmake DESTINATION lib/cmake/terracast)
install(FILES cmake/terracast-config.cmake "${PROJECT_BINARY_DIR}/terracast-config-version.cmake"
        DESTINATION lib/cmake/terracast)
