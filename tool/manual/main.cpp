// write_manual: makes, at build time, the help that is derived from the tool's own tables.
#include <fstream>
#include <vector>

#include <fmt/core.h>

#include "base/file.h"
#include "tool/manual/completions.h"
#include "tool/manual/doc_tables.h"
#include "tool/manual/man_page.h"

namespace jfrview {
namespace {

Status UpdatePage(const std::string& path) {
  constexpr uint64_t kLargestPage = 1 << 20;
  ASSIGN_OR_RETURN(const std::string old, ReadWholeFile(path, kLargestPage));
  const StatusOr<std::string> page = FillDocTables(old);
  if (!page.ok()) return DataError("{}: {}", path, page.status().message());
  if (*page == old) return OkStatus();
  return std::ofstream(path) << *page << std::flush ? OkStatus()
                                                    : DataError("cannot write {}", path);
}

Status WriteManual(const std::vector<std::string>& words) {
  const std::string part = words.empty() ? "" : words.front();
  if (part == "man") {
    fmt::print("{}", ManPage());
  } else if (part == "bash") {
    fmt::print("{}", BashCompletion());
  } else if (part == "zsh") {
    fmt::print("{}", ZshCompletion());
  } else if (part == "update") {
    for (const std::string& path : std::span(words).subspan(1)) RETURN_IF_ERROR(UpdatePage(path));
  } else {
    return UsageError("usage: write_manual man | bash | zsh | update PAGE.md...");
  }
  return OkStatus();
}

}  // namespace
}  // namespace jfrview

// NOLINTNEXTLINE(bugprone-exception-escape): the build fails either way.
int main(int count, char** words) {
  const absl::Status status = jfrview::WriteManual({words + 1, words + count});
  if (!status.ok()) fmt::print(stderr, "{}\n", status.message());
  return status.ok() ? 0 : 1;
}
