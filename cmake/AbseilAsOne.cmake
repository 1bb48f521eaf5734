# Abseil for the sanitizers' builds, which compiles in a tenth of the time of its own 120 files.
# A release does not use it: the agent would then run the initialisers of parts that it never calls.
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
foreach(name absl_check absl_log cleanup crc32c fixed_array flat_hash_map flat_hash_set
    function_ref statusor str_format strings synchronization time)
  add_library(absl::${name} ALIAS jfrview_abseil)
endforeach()
