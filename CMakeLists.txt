cmake_minimum_required(VERSION 3.28)
project(terracast VERSION 0.1.0 LANGUAGES C CXX)

option(TERRACAST_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TERRACAST_PYTHON "Build the Python package" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers)
# These change no result; they let loops with square roots, clamps and complex products vectorise.
add_compile_options(-fno-math-errno -fno-trapping-math $<$<CXX_COMPILER_ID:GNU>:-fcx-fortran-rules>)

# Without this, CMake can pair a header of the host with a library of the environment.
list(PREPEND CMAKE_PREFIX_PATH "$ENV{CONDA_PREFIX}")
find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_package(nanoflann REQUIRED)
find_package(netCDF REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(NLopt REQUIRED)
find_package(OpenBLAS REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(Python REQUIRED COMPONENTS Interpreter)
find_package(Torch REQUIRED)
find_package(xsimd REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zlib-ng REQUIRED)
find_library(LIGHTGBM_LIBRARY _lightgbm REQUIRED)

# The library loads its plug-in by name, so whatever links it must have these on its run path.
set(CMAKE_BUILD_RPATH "$ORIGIN")
set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/../lib")

# LibTorch takes a third of a second to load, so only this plug-in links it.
file(GLOB neural_sources CONFIGURE_DEPENDS src/learn/neural/*.cpp)
add_library(terracast_neural MODULE ${neural_sources} src/learn/attention.cpp)
set_target_properties(terracast_neural PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_include_directories(terracast_neural PRIVATE include)
target_link_libraries(terracast_neural PRIVATE torch fmt::fmt ${OpenBLAS_LIBRARIES} OpenMP::OpenMP_CXX)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/(cli|learn/neural)/[^/]*$")
add_library(terracast ${library_sources})
add_library(terracast::terracast ALIAS terracast)
add_dependencies(terracast terracast_neural)
# The same objects make the shared library. Without interposition they are as fast as a program's own.
set_target_properties(terracast PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(terracast PRIVATE -fno-semantic-interposition)
target_compile_features(terracast PUBLIC cxx_std_23)
target_include_directories(terracast PUBLIC include)
target_link_libraries(
  terracast
  PUBLIC fmt::fmt
  PRIVATE ${CMAKE_DL_LIBS} FastFloat::fast_float Iconv::Iconv ${LIGHTGBM_LIBRARY} nanoflann::nanoflann
          nlohmann_json::nlohmann_json NLopt::nlopt ${OpenBLAS_LIBRARIES} OpenMP::OpenMP_CXX OpenSSL::Crypto
          $<COMPILE_ONLY:xsimd> ZLIB::ZLIB $<LINK_ONLY:zlib-ng::zlib>)
set_property(SOURCE src/io/line_reader.cpp PROPERTY COMPILE_DEFINITIONS WITH_GZFILEOP)
# These two are loaded on first use, since they would add half to the time that a start takes.
target_link_libraries(terracast PRIVATE $<COMPILE_ONLY:CURL::libcurl> $<COMPILE_ONLY:netCDF::netcdf>)
set_property(SOURCE src/formats/netcdf.cpp src/formats/terrain.cpp PROPERTY COMPILE_DEFINITIONS
             TERRACAST_NETCDF_LIBRARY="$<TARGET_SONAME_FILE_NAME:netCDF::netcdf>")
set_property(SOURCE src/commands/catalog.cpp PROPERTY COMPILE_DEFINITIONS TERRACAST_VERSION="${PROJECT_VERSION}")
set_property(SOURCE src/data/locate.cpp PROPERTY COMPILE_DEFINITIONS TERRACAST_SITE_PACKAGES="${Python_SITELIB}")

include(cmake/report.cmake)

add_executable(terracast_command src/cli/main.cpp)
set_target_properties(terracast_command PROPERTIES OUTPUT_NAME terracast)
target_link_libraries(terracast_command PRIVATE terracast CLI11::CLI11)

include(cmake/install.cmake)
if(TERRACAST_PYTHON)
  add_subdirectory(python)
endif()

add_custom_target(benchmarks)
file(GLOB benchmark_sources CONFIGURE_DEPENDS bench/*.cpp)
foreach(source ${benchmark_sources})
  cmake_path(GET source STEM benchmark)
  add_executable(${benchmark} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${benchmark} PRIVATE terracast)
  add_dependencies(benchmarks ${benchmark})
endforeach()

if(TERRACAST_TESTS)
  add_executable(next_pole EXCLUDE_FROM_ALL examples/cpp/next_pole.cpp) # For the linter; a test builds it as users do.
  target_link_libraries(next_pole PRIVATE terracast)
  find_package(GTest REQUIRED)
  file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/*.cpp)
  add_executable(terracast_tests EXCLUDE_FROM_ALL ${test_sources})
  target_include_directories(terracast_tests PRIVATE tests)
  target_compile_options(terracast_tests PRIVATE -O1)
  target_link_libraries(terracast_tests PRIVATE terracast ${LIGHTGBM_LIBRARY} GTest::gmock GTest::gtest_main OpenMP::OpenMP_CXX)
endif()
