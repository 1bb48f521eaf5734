#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/mutex.h"
#include "base/status.h"
#include "views/catalog/view_file.h"

namespace jfrview {

// The built-in views that the JDK does not have.
inline constexpr std::string_view kDiagnosisGroup = "diagnosis";
inline constexpr std::string_view kFlameGroup = "flame";
inline constexpr std::string_view kTriageGroup = "triage";
inline constexpr std::string_view kUserGroup = "your own";

// The views that can be asked for by name. A built-in one is parsed when it is first needed, since
// parsing them all would take as long as a small request. Threads may share it.
class Catalog {
 public:
  static Catalog Builtin();
  // With those of the user's file, unless `path` is empty.
  static StatusOr<Catalog> Load(const std::string& path);

  // Adds the views and rules of a file, each in place of any of its name. Adds none if it fails.
  Status AddFile(const std::string& path);

  // Ignores case. Null if there is none.
  const View* Find(std::string_view name) const;
  // By name.
  std::vector<const View*> Views() const { return ByName(false); }
  std::vector<const View*> Rules() const { return ByName(true); }

  // Those of JDK 25's all-views, in its order, and then the user's.
  std::vector<const View*> InReportOrder() const;

 private:
  struct Shared {
    Mutex mutex;
    NamedQueries of_triage ABSL_GUARDED_BY(mutex);
  };
  struct Entry {
    // Null if a built-in view does not parse, which a test rules out.
    const View* Parsed(Shared& shared);

    std::string name;
    std::string_view group;
    std::string_view text;
    bool is_rule = false;
    std::once_flag parsing;
    std::optional<View> view;
  };

  std::vector<const View*> ByName(bool rules) const;

  std::vector<std::unique_ptr<Entry>> entries_;
  std::unique_ptr<Shared> shared_ = std::make_unique<Shared>();
};

}  // namespace jfrview
