#pragma once

#include <atomic>
#include <cstdint>

namespace jfrview {

// The bytes that the agent has on the native heap. The operator new in main.cpp keeps it, which
// serves only this library.
inline std::atomic<int64_t> agent_heap_bytes = 0;

}  // namespace jfrview
