#include "query/secrets/secret_programs.h"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "query/secrets/secret_values.h"

namespace jfrview {
namespace {

struct PasswordOption {
  // The start of its name: mysql stands for mysqldump too.
  std::string_view program;
  std::string_view option;
  // Whether the password can be the next word, rather than the rest of this one.
  bool may_be_apart = true;
};
constexpr PasswordOption kPasswordOptions[] = {
    {"mysql", " -p", false}, {"mariadb", " -p", false}, {"mongo", " -p"},
    {"sshpass", " -p"},      {"login", " -p"},          {"redis-cli", " -a"},
    {"ldap", " -w"},         {"sqlcmd", " -P"},         {"curl", " -b"}};

// Not a folder, a jar or a part of a property that has its name.
bool IsProgramAt(std::string_view text, size_t at) {
  if (at > 0 && !IsOneOf(text[at - 1], " \t\n/\"'")) return false;
  size_t end = at;
  while (end < text.size() && (absl::ascii_isalpha(text[end]) || text[end] == '-')) ++end;
  return text.substr(end).starts_with(' ') || text.substr(end).starts_with(".exe ");
}

void FindOption(std::string_view text, const PasswordOption& row, std::vector<Stretch>& secrets) {
  for (size_t at = 0; (at = text.find(row.program, at)) != std::string_view::npos;) {
    if (!IsProgramAt(text, at++)) continue;
    const std::string_view line = text.substr(0, FindOrEnd(text, "\n", at));
    while ((at = line.find(row.option, at)) != std::string_view::npos) {
      at += row.option.size();
      if (row.may_be_apart) at = SkipBlanks(line, at);
      const Stretch password = WordOrQuoted(line, at);
      if (password.empty()) continue;
      secrets.push_back(password);
      at = password.end;
    }
    at = line.size();
  }
}

}  // namespace

void FindSecretsByProgram(std::string_view text, std::vector<Stretch>& secrets) {
  for (const PasswordOption& row : kPasswordOptions) FindOption(text, row, secrets);
}

void ForEachProgramCue(absl::FunctionRef<void(std::string_view)> add) {
  for (const PasswordOption& row : kPasswordOptions) add(row.option);
}

}  // namespace jfrview
