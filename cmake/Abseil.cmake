# Distributions' static Abseil is not position-independent, so the agent cannot link it. Its own
# build takes five times as long as this one. The linker drops the functions that nothing calls.
fetch_source(abseil abseil_source)
set(absl ${abseil_source}/absl)
set(folders base container crc debugging hash log numeric profiling status strings synchronization
  time types)
list(TRANSFORM folders REPLACE ".+" "${absl}/\\0/*.cc")
file(GLOB_RECURSE files RELATIVE ${absl} ${folders})
list(FILTER files EXCLUDE REGEX
  "test|benchmark|fuzz|mock|matchers|flags|_win\\.cc|poison|print_hash_of")
list(TRANSFORM files PREPEND ${absl}/)
add_library(jfrview_abseil STATIC ${files})
target_include_directories(jfrview_abseil SYSTEM PUBLIC ${abseil_source})
compile_as_one(jfrview_abseil ${absl}/debugging/internal/utf8_for_code_point.cc
  ${absl}/strings/numbers.cc ${absl}/time/internal/cctz/src/time_zone_posix.cc ${absl}/time/time.cc)
# GCC warns of file-local types in a file that is included.
target_compile_options(jfrview_abseil PRIVATE -w)
target_link_libraries(jfrview_abseil PUBLIC Threads::Threads)
