fetch_source(catch2 catch2_source)
# The single source file builds in a fraction of the time of the hundred that it is made from.
add_library(catch2 STATIC ${catch2_source}/extras/catch_amalgamated.cpp)
target_include_directories(catch2 SYSTEM PUBLIC ${catch2_source}/extras)
target_compile_options(catch2 PUBLIC -O0)

set(JFRVIEW_PYTHON python3 CACHE STRING "The Python that writes the sample recording")
set(sample ${CMAKE_CURRENT_BINARY_DIR}/shop.jfr)
add_custom_command(OUTPUT ${sample}
  COMMAND ${JFRVIEW_PYTHON} -m support.recordings shop ${sample}
  DEPENDS support/chunks.py support/recordings.py
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${sources} ${sample})
compile_as_one(unit_tests)
target_compile_definitions(unit_tests PRIVATE SAMPLE_RECORDING="${sample}")
target_link_libraries(unit_tests PRIVATE jfrview_agent catch2)
