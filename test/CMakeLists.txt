fetch_source(catch2 catch2_source)
# The single source file builds in a fraction of the time of the hundred that it is made from.
add_library(catch2 STATIC ${catch2_source}/extras/catch_amalgamated.cpp)
target_include_directories(catch2 SYSTEM PUBLIC ${catch2_source}/extras)
target_compile_options(catch2 PUBLIC -O0 PRIVATE -fno-sanitize=all)

add_executable(write_chunk support/write_chunk.cpp)
target_link_libraries(write_chunk PRIVATE jfrview_writer)
# The benchmark needs it too, so it is defined above.
set_target_properties(write_history PROPERTIES EXCLUDE_FROM_ALL OFF)

set(JFRVIEW_PYTHON python3 CACHE STRING "The Python that describes the sample recordings")
foreach(name shop structures)
  add_custom_command(OUTPUT ${name}.jfr
    COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR} ${JFRVIEW_PYTHON}
      -m support.recordings ${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.jfr
      ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:write_chunk>
    DEPENDS write_chunk support/chunks.py support/recordings.py
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
set(sample ${CMAKE_CURRENT_BINARY_DIR}/shop.jfr)
# One target makes them, or two would race.
add_custom_target(sample_recording DEPENDS shop.jfr structures.jfr)

add_library(fuzz_targets STATIC fuzz/targets.cpp)
add_dependencies(fuzz_targets sample_recording)
target_compile_definitions(fuzz_targets PUBLIC SAMPLE_RECORDING="${sample}")
target_link_libraries(fuzz_targets PUBLIC jfrview_agent jfrview_print jfrview_scrub jfrview_sources)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${sources})
compile_as_one(unit_tests)
target_compile_definitions(unit_tests PRIVATE FUZZ_FINDS="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/finds"
  STORED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/stored")
target_link_libraries(unit_tests PRIVATE fuzz_targets catch2)

add_library(shift_clock MODULE support/shift_clock.cpp)
# Nothing can be preloaded into the static tool.
add_executable(dynamic_jfrview ${PROJECT_SOURCE_DIR}/tool/commands/main.cpp)
target_link_libraries(dynamic_jfrview PRIVATE jfrview_commands)
add_library(slow_start MODULE support/slow_start.cpp)

# Through the public headers alone.
file(GLOB sources CONFIGURE_DEPENDS library/*.cpp)
add_executable(library_tests ${sources})
add_dependencies(library_tests sample_recording)
compile_as_one(library_tests)
target_compile_definitions(library_tests PRIVATE SAMPLE_RECORDING="${sample}"
  STRUCTURES_RECORDING="${CMAKE_CURRENT_BINARY_DIR}/structures.jfr"
  STORED_FILES="${CMAKE_CURRENT_SOURCE_DIR}/stored")
target_link_libraries(library_tests PRIVATE jfrview::jfr catch2)

if(JFRVIEW_FUZZ)
  foreach(target Chunk Dump Sql Attach)
    string(TOLOWER fuzz_${target} program)
    add_executable(${program} fuzz/main.cpp)
    target_compile_definitions(${program} PRIVATE FUZZ_TARGET=Fuzz${target})
    target_link_libraries(${program} PRIVATE fuzz_targets)
    target_link_options(${program} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
