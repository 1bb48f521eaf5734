#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "views/view_file.h"

namespace jfrview {

// The views that can be asked for by name.
class Catalog {
 public:
  static StatusOr<Catalog> Builtin();

  // Adds the views of a file, each in place of any of its name. Adds none if it fails.
  Status AddFile(const std::string& path);
  Status AddText(std::string file_name, std::string text);

  // Ignores case. Null if there is none.
  const View* Find(std::string_view name) const;
  // By name.
  std::span<const View> views() const { return views_; }

 private:
  std::vector<View> views_;
};

}  // namespace jfrview
