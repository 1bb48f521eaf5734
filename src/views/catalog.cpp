#include "views/catalog.h"

#include <algorithm>

#include <absl/strings/match.h>

#include "base/file.h"
#include "views/builtin_files.h"

namespace jfrview {
namespace {

constexpr uint64_t kMaxViewFileSize = 1 << 20;

}  // namespace

StatusOr<Catalog> Catalog::Builtin() {
  Catalog catalog;
  for (const BuiltinFile& file : BuiltinFiles()) {
    RETURN_IF_ERROR(catalog.AddText(std::string(file.name), std::string(file.text)));
  }
  return catalog;
}

Status Catalog::AddFile(const std::string& path) {
  ASSIGN_OR_RETURN(std::string text, ReadWholeFile(path, kMaxViewFileSize));
  return AddText(path, std::move(text));
}

Status Catalog::AddText(std::string file_name, std::string text) {
  ASSIGN_OR_RETURN(std::vector<View> added, ParseViewFile(std::move(file_name), std::move(text)));
  for (View& view : added) {
    std::erase_if(views_,
                  [&](const View& old) { return absl::EqualsIgnoreCase(old.name, view.name); });
    views_.push_back(std::move(view));
  }
  std::sort(views_.begin(), views_.end(),
            [](const View& a, const View& b) { return a.name < b.name; });
  return OkStatus();
}

const View* Catalog::Find(std::string_view name) const {
  for (const View& view : views_) {
    if (absl::EqualsIgnoreCase(view.name, name)) return &view;
  }
  return nullptr;
}

}  // namespace jfrview
