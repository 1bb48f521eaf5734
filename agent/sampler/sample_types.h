// The types in a chunk of thread samples. docs/jfr-format.md describes the events.
#pragma once

#include <cstdint>
#include <vector>

#include "writer/declarations.h"

namespace jfrview {

// The JDK's tools mix up the types of two chunks that have one id, and a JVM's ids are lower.
inline constexpr uint64_t kFirstSampleTypeId = 16'000;

// SampleChunk writes their fields in this order.
std::vector<TypeDeclaration> SampleTypes();

}  // namespace jfrview
