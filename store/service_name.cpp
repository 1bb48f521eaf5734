#include "store/service_name.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/strip.h>

#include "base/file.h"

namespace jfrview {
namespace {

constexpr size_t kLongestServiceName = 100;

bool FitsServiceName(char c) { return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-'; }

// Of "shop-api-1.4.2-SNAPSHOT.jar", "shop-api"; of "shop-2fa.jar", "shop-2fa".
std::string_view WithoutVersion(std::string_view archive) {
  archive = archive.substr(0, archive.rfind('.'));
  for (size_t at = 0; (at = archive.find_first_of("-_", at + 1)) != std::string_view::npos;) {
    const std::string_view rest = absl::StripPrefix(archive.substr(at + 1), "v");
    const std::string_view word = rest.substr(0, rest.find_first_of("-_.+"));
    const bool is_number = !word.empty() && std::ranges::all_of(word, absl::ascii_isdigit);
    const bool is_commit = word.size() >= 6 && std::ranges::all_of(word, absl::ascii_isxdigit) &&
                           std::ranges::any_of(word, absl::ascii_isdigit);
    if (is_number || is_commit) return archive.substr(0, at);
  }
  return archive;
}

std::string_view ProgramOf(std::string_view command, std::string_view class_path) {
  // With -jar the command starts with the class path, whose spaces nothing else would tell apart.
  if ((class_path.ends_with(".jar") || class_path.ends_with(".war")) &&
      command.starts_with(class_path))
    return WithoutVersion(FileNameOf(class_path));
  const std::string_view main = command.substr(0, command.find(' '));
  if (main.starts_with("jdk.compiler/com.sun.tools.javac.launcher.")) {
    command.remove_prefix(std::min(main.size() + 1, command.size()));
    return FileNameOf(command.substr(0, command.find(".java")));
  }
  // A module may stand before it.
  return FileNameOf(main);
}

}  // namespace

bool IsServiceName(std::string_view name) {
  return !name.empty() && name.size() <= kLongestServiceName && name.front() != '.' &&
         std::ranges::all_of(name, FitsServiceName);
}

std::string InferServiceName(std::string_view command, std::string_view class_path,
                             std::string_view catalina_base) {
  std::string_view found = FileNameOf(WithoutTrailingSlashes(catalina_base));
  if (found.empty() || found.starts_with('.')) found = ProgramOf(command, class_path);
  std::string name(found.substr(0, kLongestServiceName));
  std::ranges::replace_if(name, [](char c) { return !FitsServiceName(c); }, '_');
  return IsServiceName(name) ? name : "java";
}

}  // namespace jfrview
