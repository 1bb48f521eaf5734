#include "base/path_option.h"

#include "base/environment.h"

namespace jfrview {

StatusOr<std::string> ParsePathOption(std::string_view text) {
  if (text.empty()) return UsageError("expected a name");
  if (text.starts_with('$') || text.find("${") != std::string_view::npos)
    return UsageError("a variable in it was not expanded. Write the path in full");
  if (!text.starts_with('~')) return std::string(text);
  const std::string_view home = EnvironmentVariable("HOME");
  if (text != "~" && !text.starts_with("~/"))
    return UsageError("only ~ alone stands for a home directory. Write the path in full");
  if (home.empty())
    return UsageError("~ cannot be expanded, because HOME is not set. Write the path in full");
  return std::string(home).append(text.substr(1));
}

}  // namespace jfrview
