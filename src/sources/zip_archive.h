#pragma once

#include <absl/functional/function_ref.h>

#include "sources/spool.h"

namespace jfrview {

// Unpacks each file in a zip archive, and gives it to `visit` with its name. Passes over empty
// entries, and stops at the first failure of `visit`. A failure gives only the cause.
Status ForEachZipEntry(
    const File& archive, Expansion& expansion, const Budget& budget,
    absl::FunctionRef<Status(const std::string& name, StatusOr<Spooled> entry)> visit);

}  // namespace jfrview
