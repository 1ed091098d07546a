# The whole tree under AddressSanitizer and UndefinedBehaviorSanitizer, and the fuzz targets. Needs clang.
# fuzz/run passes this file as CMAKE_PROJECT_terracast_INCLUDE.

add_compile_options(-O1 -gline-tables-only -fno-omit-frame-pointer -Wno-pass-failed
                    -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=address,undefined)

function(add_fuzz_targets)
  # Only code that parses reports its coverage, so the numerics stay fast enough for the tests.
  set(parsers "/src/(core/(grid|join|options|parse_time|resample|series|table|text|time)\\.cpp|io/|formats/)")
  set(helpers "/src/(core/(parallel|stop|vectorized)|geo/sphere|stats/summary)\\.cpp")
  get_target_property(sources terracast SOURCES)
  set(covered ${sources})
  list(FILTER covered INCLUDE REGEX "${parsers}|/src/(core/archive|learn/(stored|boosted_trees))\\.cpp")
  set_property(SOURCE ${covered} APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

  # The readers build without the rest, so that a change to one is fuzzed within a minute.
  set(reader_sources ${sources})
  list(FILTER reader_sources INCLUDE REGEX "${parsers}|${helpers}")
  list(REMOVE_ITEM sources ${reader_sources})
  get_target_property(libraries terracast LINK_LIBRARIES)
  add_library(terracast_readers OBJECT ${reader_sources})
  target_include_directories(terracast_readers PUBLIC include)
  target_link_libraries(terracast_readers PUBLIC ${libraries})
  set_property(TARGET terracast PROPERTY SOURCES ${sources} $<TARGET_OBJECTS:terracast_readers>)

  add_executable(fuzz_readers EXCLUDE_FROM_ALL fuzz/readers.cpp)
  target_link_libraries(fuzz_readers PRIVATE terracast_readers)
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer LINKER:--as-needed)
  add_executable(fuzz_models EXCLUDE_FROM_ALL fuzz/models.cpp)
  target_link_libraries(fuzz_models PRIVATE terracast)
  target_link_options(fuzz_models PRIVATE -fsanitize=fuzzer)
endfunction()
cmake_language(DEFER CALL add_fuzz_targets)
