#include "tool/commands/file_words.h"

#include <unistd.h>

#include <climits>

#include <absl/strings/strip.h>

#include "base/text.h"
#include "tool/console/console.h"
#include "tool/sources/process.h"

namespace jfrview {

StatusOr<std::string> TakeTarget(Arguments& arguments) {
  std::string target = std::move(arguments.positional.back());
  arguments.positional.pop_back();
  if (target == "-" || PidIn(target))
    return UsageError("the last argument must be the file to write, but '{}' is not a file name",
                      target);
  const std::string_view ending =
      std::string_view(target).substr(WithoutRecordingEndings(target).size());
  if (!ending.empty() && ending != ".jfr")
    return UsageError("the output is not compressed, so its name cannot end in {}", ending);
  return target;
}

std::string_view WithoutRecordingEndings(std::string_view path) {
  for (const std::string_view ending : {".gz", ".zip", ".lz4", ".zst", ".jfr"})
    path = absl::StripSuffix(path, ending);
  return path;
}

std::string AbsolutePath(const std::string& path) {
  char folder[PATH_MAX];
  if (path.starts_with('/') || getcwd(folder, sizeof folder) == nullptr) return path;
  return path == "." ? folder : fmt::format("{}/{}", absl::StripSuffix(folder, "/"), path);
}

void Narrate(const std::string& text) { PrintOut(PrintableBlock(text)).IgnoreError(); }

}  // namespace jfrview
