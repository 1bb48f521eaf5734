#include "views/catalog/catalog.h"

#include <algorithm>

#include <absl/strings/match.h>

#include "base/file.h"
#include "views/catalog/builtin_files.h"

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

// What the views and rules of the triage files share.
NamedQueries TriageQueries() {
  NamedQueries named;
  for (const EmbeddedFile& file : BuiltinFiles()) {
    if (file.name != "triage.sql") continue;
    const std::string_view shared = file.text.substr(0, file.text.find("\nVIEW "));
    ParseViewFile(std::string(file.name), std::string(shared), named).IgnoreError();
  }
  return named;
}

// In the built-in files, each view or rule starts a line with its name alone.
size_t FindDefinition(std::string_view text, size_t from) {
  return std::min(text.find("\nVIEW ", from), text.find("\nRULE ", from));
}

}  // namespace

const View* Catalog::Entry::Parsed(Shared& shared) {
  std::call_once(parsing, [&] {
    if (!view) {
      const MutexLock lock(shared.mutex);
      NamedQueries none;
      if (group == kTriageGroup && shared.of_triage.empty()) shared.of_triage = TriageQueries();
      NamedQueries& named = group == kTriageGroup ? shared.of_triage : none;
      // Only a file's beginning defines names for all of it, so `named` stays as it is.
      StatusOr<std::vector<View>> parsed = ParseViewFile(name, std::string(text), named);
      if (parsed.ok()) view = std::move(parsed->front());
    }
    if (view) view->group = group;
  });
  return view ? &*view : nullptr;
}

Catalog Catalog::Builtin() {
  constexpr std::string_view kStart = "\nRULE ";
  Catalog catalog;
  for (const EmbeddedFile& file : BuiltinFiles()) {
    for (size_t at = FindDefinition(file.text, 0); at != std::string_view::npos;) {
      const size_t next = FindDefinition(file.text, at + 1);
      Entry& entry = *catalog.entries_.emplace_back(std::make_unique<Entry>());
      entry.group = file.name.substr(0, file.name.find_first_of("-."));
      entry.text = file.text.substr(at, next - at);
      entry.name = entry.text.substr(kStart.size(), entry.text.find('\n', 1) - kStart.size());
      entry.is_rule = entry.text.starts_with(kStart);
      at = next;
    }
  }
  return catalog;
}

StatusOr<Catalog> Catalog::Load(const std::string& path) {
  Catalog catalog = Builtin();
  if (!path.empty()) RETURN_IF_ERROR(catalog.AddFile(path));
  return catalog;
}

Status Catalog::AddFile(const std::string& path) {
  ASSIGN_OR_RETURN(std::string text, ReadWholeFile(path, kMaxViewFileSize));
  NamedQueries named;
  ASSIGN_OR_RETURN(std::vector<View> added, ParseViewFile(path, std::move(text), named));
  for (View& view : added) {
    std::erase_if(entries_, [&](const auto& old) {
      return old->is_rule == view.rule.has_value() && absl::EqualsIgnoreCase(old->name, view.name);
    });
    Entry& entry = *entries_.emplace_back(std::make_unique<Entry>());
    entry.name = view.name;
    entry.group = kUserGroup;
    entry.is_rule = view.rule.has_value();
    entry.view = std::move(view);
  }
  return OkStatus();
}

std::vector<const View*> Catalog::ByName(bool rules) const {
  std::vector<const View*> views;
  for (const std::unique_ptr<Entry>& entry : entries_) {
    if (const View* view = entry->is_rule == rules ? entry->Parsed(*shared_) : nullptr)
      views.push_back(view);
  }
  std::ranges::sort(views, {}, &View::name);
  return views;
}

std::vector<const View*> Catalog::InReportOrder() const {
  std::vector<std::pair<size_t, const View*>> placed;
  for (const View* view : Views()) {
    if (view->group != kDiagnosisGroup && view->group != kFlameGroup && view->group != kTriageGroup)
      placed.emplace_back(kReportOrder.find(" " + view->name + " "), view);
  }
  std::sort(placed.begin(), placed.end(), [](const auto& a, const auto& b) {
    return std::tie(a.first, a.second->name) < std::tie(b.first, b.second->name);
  });
  std::vector<const View*> views;
  views.reserve(placed.size());
  for (const auto& [place, view] : placed) views.push_back(view);
  return views;
}

const View* Catalog::Find(std::string_view name) const {
  for (const std::unique_ptr<Entry>& entry : entries_) {
    if (!entry->is_rule && absl::EqualsIgnoreCase(entry->name, name))
      return entry->Parsed(*shared_);
  }
  return nullptr;
}

}  // namespace jfrview
