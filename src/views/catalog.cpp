#include "views/catalog.h"

#include <algorithm>

#include <absl/strings/match.h>

#include "base/file.h"
#include "views/builtin_files.h"

namespace jfrview {
namespace {

constexpr uint64_t kMaxViewFileSize = 1 << 20;

constexpr std::string_view kReportOrder =
    " active-recordings active-settings allocation-by-class allocation-by-thread "
    "allocation-by-site blocked-by-system-gc class-loaders class-modifications "
    "compiler-configuration compiler-statistics compiler-phases container-configuration "
    "container-cpu-usage container-memory-usage container-io-usage container-cpu-throttling "
    "contention-by-thread contention-by-class contention-by-site contention-by-address "
    "deprecated-methods-for-removal cpu-information cpu-load cpu-load-samples cpu-tsc "
    "deoptimizations-by-reason deoptimizations-by-site events-by-count events-by-name "
    "environment-variables exception-count exception-by-type exception-by-message "
    "exception-by-site file-reads-by-path file-writes-by-path finalizers gc "
    "gc-concurrent-phases gc-parallel-phases gc-configuration gc-references gc-pause-phases "
    "gc-pauses gc-allocation-trigger gc-cpu-time heap-configuration hot-methods "
    "cpu-time-hot-methods cpu-time-statistics jdk-agents jvm-flags jvm-information "
    "latencies-by-type memory-leaks-by-class memory-leaks-by-site method-timing method-calls "
    "modules monitor-inflation native-libraries native-library-failures native-memory-committed "
    "native-memory-reserved native-methods network-utilization object-statistics pinned-threads "
    "thread-count recording safepoints longest-compilations longest-class-loading "
    "system-properties socket-writes-by-host socket-reads-by-host system-information "
    "system-processes tlabs thread-allocation thread-cpu-load thread-start vm-operations ";

}  // namespace

StatusOr<Catalog> Catalog::Builtin() {
  Catalog catalog;
  for (const BuiltinFile& file : BuiltinFiles()) {
    const std::string_view group = file.name.substr(0, file.name.find_first_of("-."));
    RETURN_IF_ERROR(catalog.AddText(std::string(file.name), std::string(file.text), group));
  }
  return catalog;
}

Status Catalog::AddFile(const std::string& path) {
  ASSIGN_OR_RETURN(std::string text, ReadWholeFile(path, kMaxViewFileSize));
  return AddText(path, std::move(text), kUserGroup);
}

Status Catalog::AddText(std::string file_name, std::string text, std::string_view group) {
  ASSIGN_OR_RETURN(std::vector<View> added, ParseViewFile(std::move(file_name), std::move(text)));
  for (View& view : added) {
    std::erase_if(views_,
                  [&](const View& old) { return absl::EqualsIgnoreCase(old.name, view.name); });
    view.group = group;
    views_.push_back(std::move(view));
  }
  std::sort(views_.begin(), views_.end(),
            [](const View& a, const View& b) { return a.name < b.name; });
  return OkStatus();
}

std::vector<View> Catalog::InReportOrder() const {
  std::vector<View> views = views_;
  const auto place = [](const View& view) {
    return std::pair(kReportOrder.find(" " + view.name + " "), std::string_view(view.name));
  };
  std::sort(views.begin(), views.end(),
            [&](const View& a, const View& b) { return place(a) < place(b); });
  return views;
}

const View* Catalog::Find(std::string_view name) const {
  for (const View& view : views_) {
    if (absl::EqualsIgnoreCase(view.name, name)) return &view;
  }
  return nullptr;
}

}  // namespace jfrview
