cmake_minimum_required(VERSION 3.18)
project(jfrview VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  message(FATAL_ERROR "jfrview is for Linux only: see docs/install.md")
endif()
if(NOT PROJECT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()

option(JFRVIEW_LIBRARY_ONLY "Build only the C++ library, which needs no JDK" OFF)
option(JFRVIEW_STATIC_TOOL "Link the C library into the tool" ON)
option(JFRVIEW_TESTS "Build the unit tests" OFF)
option(JFRVIEW_WERROR "Treat warnings as errors" OFF)

set(JFRVIEW_SANITIZE "" CACHE STRING "Sanitizers for all code, as in address,undefined")
option(JFRVIEW_FUZZ "Link the fuzz targets to libFuzzer; needs clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-ffunction-sections -fdata-sections -Wno-psabi)
# Copying a reader's two pointers as one vector stalls on the two stores just before it.
add_compile_options(-fno-tree-slp-vectorize)

if(JFRVIEW_SANITIZE)
  add_compile_options(-fsanitize=${JFRVIEW_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${JFRVIEW_SANITIZE})
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()
if(JFRVIEW_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(cmake/Dependencies.cmake)
include(cmake/EmbedFiles.cmake)

add_library(jfrview_settings INTERFACE)
target_include_directories(jfrview_settings INTERFACE .)
target_compile_definitions(jfrview_settings INTERFACE JFRVIEW_VERSION="${PROJECT_VERSION}")
target_compile_options(jfrview_settings INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${JFRVIEW_WERROR}>:-Werror>)
# GCC 12 wrongly reports this inside std::variant when it optimises a sort.
target_compile_options(jfrview_settings INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
target_link_libraries(jfrview_settings INTERFACE jfrview_abseil jfrview_fmt)

# One static library for a folder and its subfolders, linked only to the layers below it.
function(add_layer folder below)
  get_filename_component(name ${folder} NAME)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(jfrview_${name} STATIC ${sources})
  target_link_libraries(jfrview_${name} PUBLIC ${below})
  compile_as_one(jfrview_${name})
endfunction()

add_layer(base jfrview_settings)
add_layer(parser jfrview_base)
add_layer(writer jfrview_parser)
add_layer(query jfrview_parser)
target_link_libraries(jfrview_query PRIVATE jfrview_hdr)
add_layer(views jfrview_query)
add_layer(store jfrview_writer)
add_layer(protocol "jfrview_views;jfrview_writer;jfrview_store")
add_layer(tool/sources jfrview_protocol)
target_link_libraries(jfrview_sources PRIVATE jfrview_codecs)
embed_files(jfrview_views views/definitions views/catalog/builtin_files.h BuiltinFiles)

# Shared, so that a program with an Abseil or fmt of its own sees none of ours.
file(GLOB sources CONFIGURE_DEPENDS library/*.cpp)
add_library(jfrview_jfr SHARED ${sources})
add_library(jfrview::jfr ALIAS jfrview_jfr)
compile_as_one(jfrview_jfr)
set_target_properties(jfrview_jfr PROPERTIES EXPORT_NAME jfr SOVERSION 1 VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(jfrview_jfr PUBLIC cxx_std_20)
target_include_directories(jfrview_jfr PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(jfrview_jfr PRIVATE jfrview_sources jfrview_writer)
target_link_options(jfrview_jfr PRIVATE
  LINKER:--gc-sections,--as-needed,--version-script=${PROJECT_SOURCE_DIR}/library/exports.map)

if(JFRVIEW_LIBRARY_ONLY)
  return()
endif()

add_layer(tool/print jfrview_views)
add_layer(tool/encoding "jfrview_settings;jfrview_codecs")
add_layer(tool/pages "jfrview_views;jfrview_encoding")
add_layer(tool/scrub "jfrview_writer;jfrview_query;jfrview_re2")
add_layer(tool/console jfrview_views)
add_layer(tool/host jfrview_sources)
add_layer(tool/watch "jfrview_host;jfrview_console")
add_layer(tool/serve "jfrview_host;jfrview_console;jfrview_pages")
add_layer(tool/mcp "jfrview_host;jfrview_console;jfrview_codecs")
add_layer(tool/export "jfrview_host;jfrview_encoding")
add_layer(tool/commands
  "jfrview_watch;jfrview_print;jfrview_scrub;jfrview_serve;jfrview_mcp;jfrview_export")
add_layer(tool/manual jfrview_commands)
add_layer(agent jfrview_protocol)
embed_files(jfrview_pages tool/pages/assets tool/pages/assets.h PageAssets)
embed_files(jfrview_manual tool/manual/templates tool/manual/templates.h ManualTemplates)
target_include_directories(jfrview_serve SYSTEM PRIVATE ${httplib_source})
target_link_libraries(jfrview_watch PRIVATE jfrview_termpaint)
target_link_libraries(jfrview_agent PUBLIC jfrview_jvmti ${CMAKE_DL_LIBS})

set(self_contained -static-libstdc++ -static-libgcc LINKER:--gc-sections,--as-needed)

add_executable(jfrview tool/commands/main.cpp)
target_link_libraries(jfrview PRIVATE jfrview_commands)
# It then runs in any container. The sanitizers need the dynamic loader.
if(JFRVIEW_STATIC_TOOL AND NOT JFRVIEW_SANITIZE)
  # Only cpp-httplib's client, which is not used, looks up names. That would need shared libraries.
  target_link_options(jfrview PRIVATE -static-pie LINKER:--gc-sections
    LINKER:--wrap=getaddrinfo,--defsym=__wrap_getaddrinfo=abort)
else()
  target_link_options(jfrview PRIVATE ${self_contained})
endif()

# nodelete: the JVM keeps pointers into the agent even after it has asked to unload it.
add_library(agent MODULE agent/load/main.cpp)
set_target_properties(agent PROPERTIES OUTPUT_NAME jfrview)
target_link_libraries(agent PRIVATE jfrview_agent)
target_link_options(agent PRIVATE ${self_contained}
  LINKER:-z,defs,-z,nodelete,-z,now,--version-script=${PROJECT_SOURCE_DIR}/agent/load/exports.map)

add_executable(write_manual tool/manual/main.cpp)
target_link_libraries(write_manual PRIVATE jfrview_manual)
target_link_options(write_manual PRIVATE ${self_contained})
add_custom_command(OUTPUT jfrview.1 jfrview.bash _jfrview
  COMMAND write_manual man > jfrview.1
  COMMAND write_manual bash > jfrview.bash
  COMMAND write_manual zsh > _jfrview
  DEPENDS write_manual)
add_custom_target(shell_help ALL DEPENDS jfrview.1 jfrview.bash _jfrview)
add_custom_target(update_docs COMMAND write_manual update docs/views.md docs/triage.md
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

include(cmake/Install.cmake)

add_subdirectory(examples)

add_executable(bench_floor EXCLUDE_FROM_ALL test/bench/floor.cpp)
target_link_libraries(bench_floor PRIVATE jfrview_settings)
target_link_options(bench_floor PRIVATE ${self_contained})

add_executable(write_history EXCLUDE_FROM_ALL test/support/write_history.cpp)
target_link_libraries(write_history PRIVATE jfrview_store)

if(JFRVIEW_TESTS)
  add_subdirectory(test)
endif()
