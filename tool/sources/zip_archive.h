#pragma once

#include <absl/functional/function_ref.h>

#include "tool/sources/spool.h"

namespace jfrview {

using ZipVisitor = absl::FunctionRef<Status(const std::string& name, StatusOr<Spooled> entry)>;

// Unpacks each file in a zip archive, and gives it to `visit` with its name. Passes over empty
// entries, and stops at the first failure of `visit`. A failure gives only the cause. An
// archive that lacks its list of entries gives those that are there, and then fails.
Status ForEachZipEntry(const File& archive, Expansion& expansion, const Budget& budget,
                       ZipVisitor visit);

}  // namespace jfrview
