#pragma once

#include <string>
#include <string_view>

namespace jfrview {

// A glob for all threads that are named like this one: http-nio-8080-exec-* for
// http-nio-8080-exec-12. A name with no number is its own pool.
std::string PoolOf(std::string_view thread_name);

}  // namespace jfrview
