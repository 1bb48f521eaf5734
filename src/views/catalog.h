#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "views/view_file.h"

namespace jfrview {

inline constexpr std::string_view kUserGroup = "your own";

// The views that can be asked for by name.
class Catalog {
 public:
  static StatusOr<Catalog> Builtin();

  // Adds the views of a file, each in place of any of its name. Adds none if it fails.
  Status AddFile(const std::string& path);

  // Ignores case. Null if there is none.
  const View* Find(std::string_view name) const;
  // By name.
  std::span<const View> views() const { return views_; }

  // In the order of JDK 25's all-views, and then the user's.
  std::vector<View> InReportOrder() const;

 private:
  Status AddText(std::string file_name, std::string text, std::string_view group);

  std::vector<View> views_;
};

}  // namespace jfrview
