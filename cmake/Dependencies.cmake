find_package(Threads REQUIRED)

# compile_as_one(TARGET [FILE]...): all its sources but those, whose names would clash.
# Reading the standard headers once for a target, rather than for each file, is several times as
# fast. File-local names must therefore be unique in their layer.
function(compile_as_one target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Unpacks a pinned source archive once, and sets `result` to its folder.
function(fetch_source name result)
  execute_process(
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/fetch-source ${name}
    OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "Cannot get the source of ${name}; see the message above")
  endif()
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

include(cmake/Abseil.cmake)

# Distributions ship fmt as a shared library only, and header-only it triples the compile time.
fetch_source(fmtlib fmt_source)
add_library(jfrview_fmt STATIC ${fmt_source}/src/format.cc)
target_include_directories(jfrview_fmt SYSTEM PUBLIC ${fmt_source}/include)

function(add_c_library name)
  add_library(${name} STATIC ${ARGN})
  # Without the sanitizers' options, which are for the C++ compiler: the C compiler can be another.
  set_target_properties(${name} PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden
    COMPILE_OPTIONS "-ffunction-sections;-fdata-sections")
endfunction()

# For percentiles of more values than fit.
fetch_source(libhdr-histogram hdr_source)
add_c_library(jfrview_hdr ${hdr_source}/src/hdr_histogram.c)
target_include_directories(jfrview_hdr SYSTEM PUBLIC ${hdr_source}/include)

# For packed files and pprof. Distributions' static builds are tied to their glibc and processor.
fetch_source(zlib zlib_source)
set(zlib_files adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c
  contrib/minizip/ioapi.c contrib/minizip/unzip.c)
list(TRANSFORM zlib_files PREPEND ${zlib_source}/)
fetch_source(lz4 lz4_source)
file(GLOB lz4_files ${lz4_source}/lib/*.c)
fetch_source(libzstd zstd_source)
file(GLOB zstd_files ${zstd_source}/lib/common/*.c ${zstd_source}/lib/decompress/*.c)
# For thread dumps in JSON.
fetch_source(cjson cjson_source)
add_c_library(jfrview_codecs ${zlib_files} ${lz4_files} ${zstd_files} ${cjson_source}/cJSON.c)
target_include_directories(jfrview_codecs SYSTEM PUBLIC
  ${zlib_source} ${zlib_source}/contrib ${lz4_source}/lib ${zstd_source}/lib ${cjson_source})
target_compile_definitions(jfrview_codecs PRIVATE ZSTD_DISABLE_ASM)

if(JFRVIEW_LIBRARY_ONLY)
  return()
endif()

# For the tool's scrub. Distributions' builds are tied to their own Abseil.
fetch_source(re2 re2_source)
file(GLOB re2_files ${re2_source}/re2/*.cc)
list(FILTER re2_files EXCLUDE REGEX "/(filtered_re2|prefilter|prefilter_tree|set)\\.cc$")
add_library(jfrview_re2 STATIC ${re2_files} ${re2_source}/util/rune.cc ${re2_source}/util/strutil.cc)
compile_as_one(jfrview_re2 ${re2_source}/re2/dfa.cc ${re2_source}/re2/nfa.cc ${re2_source}/re2/onepass.cc)
target_include_directories(jfrview_re2 SYSTEM PUBLIC ${re2_source})
target_link_libraries(jfrview_re2 PUBLIC jfrview_abseil)

# For the tool's watch. Its core needs no terminfo files, and leaves signals and I/O to its caller.
fetch_source(termpaint termpaint_source)
add_c_library(jfrview_termpaint ${termpaint_source}/termpaint.c
  ${termpaint_source}/termpaint_event.c ${termpaint_source}/termpaint_input.c)
target_include_directories(jfrview_termpaint SYSTEM PUBLIC ${termpaint_source})

# For the tool's serve. It is one header.
fetch_source(cpp-httplib httplib_source)

# Any JDK's headers serve: the agent uses nothing newer than JDK 8's JNI and JVMTI.
find_program(JAVAC javac)
if(JAVAC)
  get_filename_component(javac_folder ${JAVAC} REALPATH)
  get_filename_component(javac_folder ${javac_folder} DIRECTORY)
endif()
file(GLOB installed_jdks /usr/lib/jvm/*/include)
find_path(JVMTI_INCLUDE_DIR jvmti.h
  HINTS $ENV{JAVA_HOME}/include ${javac_folder}/../include ${installed_jdks})
if(NOT JVMTI_INCLUDE_DIR)
  message(FATAL_ERROR "jvmti.h is missing: install a JDK, or set JAVA_HOME")
endif()
add_library(jfrview_jvmti INTERFACE)
target_include_directories(jfrview_jvmti SYSTEM INTERFACE
  ${JVMTI_INCLUDE_DIR} ${JVMTI_INCLUDE_DIR}/linux)
