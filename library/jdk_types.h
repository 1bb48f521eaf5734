// The declarations that a Writer gives its chunks.
#pragma once

#include <vector>

#include "jfrview/value.h"
#include "writer/common_types.h"
#include "writer/declarations.h"

namespace jfrview::jfr::internal {

// With the four fields that every event has. A UsageError for what the JDK could not read.
StatusOr<TypeDeclaration> DeclarationOf(const EventType& type);

}  // namespace jfrview::jfr::internal
