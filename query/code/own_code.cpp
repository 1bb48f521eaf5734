#include "query/code/own_code.h"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "base/wildcard.h"
#include "query/code/known_packages.h"

namespace jfrview {
namespace {

// A pattern can also name the package or the outer class.
bool MatchesClass(std::string_view name, std::string_view pattern) {
  for (size_t end = name.size(); end != std::string_view::npos && end != 0;
       end = name.find_last_of(".$", end - 1)) {
    if (MatchesGlob(name.substr(0, end), pattern)) return true;
  }
  return false;
}

}  // namespace

StatusOr<OwnCode> OwnCode::Parse(std::string_view text) {
  constexpr size_t kLongest = 1000;
  OwnCode code{absl::StrSplit(absl::StrReplaceAll(text, {{"/", "."}}), absl::ByAnyChar(",:; "),
                              absl::SkipEmpty()),
               true};
  if (code.patterns.empty() || text.size() > kLongest ||
      text.find_first_of("=\"'") != std::string_view::npos)
    return UsageError("expected up to {} bytes of packages, such as com.shop.*,org.acme.*",
                      kLongest);
  for (std::string& pattern : code.patterns) {
    if (pattern.ends_with('.')) pattern += '*';
  }
  return code;
}

OwnCode OwnCode::OfCommand(std::string_view command) {
  std::string_view main = command.substr(0, command.find(' '));
  if (main.ends_with(".jar") || main.ends_with(".war")) return {};
  // A module's name can come first.
  main.remove_prefix(main.rfind('/') + 1);
  const std::string root = IsLauncherClass(main) ? "" : PackageRootOf(main);
  return root.empty() ? OwnCode() : OwnCode{{root}, false, "the main class"};
}

CodeRank OwnCode::RankOf(std::string_view name) const {
  const bool is_listed = std::ranges::any_of(
      patterns, [&](const auto& pattern) { return MatchesClass(name, pattern); });
  if (name.empty() || (!is_listed && IsJdkClass(name))) return CodeRank::kJdk;
  if (IsGeneratedClass(name)) return CodeRank::kLibrary;
  if (is_given) return is_listed ? CodeRank::kOwn : CodeRank::kLibrary;
  // No library has classes without a package.
  if (!absl::StrContains(name, '.')) return CodeRank::kOwn;
  if (is_listed && !absl::StrContains(name, ".shaded.")) return CodeRank::kOwn;
  if (IsLibraryClass(name)) return CodeRank::kLibrary;
  return patterns.empty() ? CodeRank::kOwn : CodeRank::kUnknown;
}

std::string OwnCode::Describe() const {
  if (patterns.empty()) return "all that is not the JDK's or a well-known library's";
  return fmt::format("{}, from {}", absl::StrJoin(patterns, " "),
                     is_given ? "the option app" : evidence);
}

}  // namespace jfrview
