// The declarations that a Writer gives its chunks.
#pragma once

#include <vector>

#include "jfrview/value.h"
#include "writer/declarations.h"

namespace jfrview::jfr::internal {

// Primitives, annotations, threads, classes and stack traces, with the fields that readers expect.
std::vector<TypeDeclaration> CommonTypes();

// With the four fields that every event has. A UsageError for what the JDK could not read.
StatusOr<TypeDeclaration> DeclarationOf(const EventType& type);

}  // namespace jfrview::jfr::internal
