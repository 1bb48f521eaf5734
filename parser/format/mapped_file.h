#pragma once

#include <memory>

#include "parser/format/chunk_bytes.h"

namespace jfrview {

// A Mapper. If the file is cut short meanwhile, the bytes turn to zeros and the mapping fails, for
// which it handles SIGBUS. So it is not for use inside a JVM.
std::unique_ptr<Mapping> MapFile(const File& file, uint64_t offset, uint64_t size);

}  // namespace jfrview
