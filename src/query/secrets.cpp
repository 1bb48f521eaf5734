#include "query/secrets.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

namespace jfrview {
namespace {

constexpr size_t kLongestSecretName = 200;
constexpr std::string_view kSpaces = " \t\r\n";

bool IsSettingCharacter(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '.' || c == '-';
}

size_t FindOrEnd(std::string_view text, std::string_view characters, size_t from) {
  return std::min(text.find_first_of(characters, from), text.size());
}

// The text between the quotes that open at `at`, which may be escaped, as in JSON within JSON.
Stretch Quoted(std::string_view text, size_t at) {
  const std::string_view quote = text.substr(at, text[at] == '\\' ? 2 : 1);
  const size_t begin = at + quote.size();
  size_t end = text.find(quote, begin);
  while (end != std::string_view::npos && text[end - 1] == '\\') end = text.find(quote, end + 1);
  return {begin, std::min(end, text.size())};
}

// The value after the '=', ':' or space at `at`, if the name before it is that of a secret.
Stretch SecretValue(std::string_view text, size_t at) {
  // Spaces, quotes and an index, as in [0], can stand between the name and the sign.
  constexpr size_t kLongestGap = 8;
  size_t name_end = at;
  while (text[at] != ' ' && name_end > 0 && at - name_end < kLongestGap &&
         std::string_view(" \"'\\[]0123456789").find(text[name_end - 1]) !=
             std::string_view::npos) {
    --name_end;
  }
  const bool quoted_name =
      text.substr(name_end, at - name_end).find_first_of("\"'") != std::string_view::npos;
  size_t start = name_end;
  while (start > 0 && name_end - start < kLongestSecretName && IsSettingCharacter(text[start - 1]))
    --start;
  const std::string_view name = text.substr(start, name_end - start);
  const bool is_option = name.starts_with('-');
  const bool is_header = absl::EndsWithIgnoreCase(name, "authorization");
  if ((text[at] == ' ' && !is_option) || (text[at] == ':' && !quoted_name && !is_header)) return {};
  if (!IsSecretName(name.starts_with("-D") ? name.substr(2) : name)) return {};

  const bool is_spaced = text[at] != '=' || text[at - 1] == ' ';
  const size_t begin =
      is_spaced ? std::min(text.find_first_not_of(' ', at + 1), text.size()) : at + 1;
  if (begin == text.size() || (text[at] == ' ' && text[begin] == '-')) return {};
  if (text[begin] == '"' || text[begin] == '\'' || text.substr(begin).starts_with("\\\""))
    return Quoted(text, begin);
  if (is_header) return {begin, FindOrEnd(text, "\r\n'\"", begin)};
  // The JVM joins its arguments with spaces, so an option's value may go on to the next option.
  if (is_option) return {begin, std::min(text.find(" -", begin), text.size())};
  const bool in_url = start > 0 && (text[start - 1] == '?' || text[start - 1] == '&');
  return {begin, FindOrEnd(text, in_url ? "& \t\r\n" : kSpaces, begin)};
}

// In "scheme://user:password@host", for the "://" at `at`. A token may stand in place of both.
Stretch PasswordOfUrl(std::string_view text, size_t at) {
  constexpr size_t kLongestAuthority = 2000;
  const size_t begin = at + 3;
  std::string_view rest = text.substr(begin, kLongestAuthority);
  rest = rest.substr(0, rest.find_first_of(kSpaces));
  const size_t colon = rest.find(':');
  const size_t slash = rest.find('/');
  // People do not always encode a slash in a password, but a port is only digits.
  const bool has_password =
      colon < slash && rest.find_first_not_of("0123456789", colon + 1) != slash;
  const size_t end =
      rest.substr(0, has_password ? rest.find('/', rest.find('@')) : slash).rfind('@');
  if (end == std::string_view::npos) return {};
  return {begin + (colon < end ? colon + 1 : 0), begin + end};
}

// In Oracle's "jdbc:oracle:thin:user/password@host", for the ':' at `at`.
Stretch PasswordOfOracleUrl(std::string_view text, size_t at) {
  if (!text.substr(0, at).ends_with("oracle:thin") && !text.substr(0, at).ends_with("oracle:oci"))
    return {};
  const size_t end = FindOrEnd(text, "@ ", at);
  const size_t slash = text.substr(0, end).find('/', at);
  return slash < end ? Stretch{slash + 1, end} : Stretch{};
}

Stretch SecretAt(std::string_view text, size_t at) {
  if (text.substr(at).starts_with("://")) return PasswordOfUrl(text, at);
  const Stretch password = text[at] == ':' ? PasswordOfOracleUrl(text, at) : Stretch{};
  return password.end > password.begin ? password : SecretValue(text, at);
}

}  // namespace

std::string_view LastWord(std::string_view name) {
  size_t start = name.size();
  while (start > 0 && absl::ascii_isalnum(name[start - 1])) {
    --start;
    if (start > 0 && absl::ascii_isupper(name[start]) && absl::ascii_islower(name[start - 1]))
      break;
  }
  return name.substr(start);
}

bool IsSecretName(std::string_view name) {
  // The shell's working directory.
  if (name == "PWD") return false;
  for (const std::string_view part :
       {"password", "passwd", "passphrase", "secret", "token", "credential", "apikey", "accesskey",
        "privatekey", "authorization", "storepass", "keypass"}) {
    if (absl::StrContainsIgnoreCase(name, part)) return true;
  }
  const std::string_view last = LastWord(name);
  for (const std::string_view word : {"pass", "pwd", "pw", "auth", "sig", "signature"}) {
    if (absl::EqualsIgnoreCase(last, word)) return true;
  }
  // Alone, it is more often the key of a map.
  return absl::EqualsIgnoreCase(last, "key") && last.size() < name.size();
}

const Field* NamingField(const Type& event, const Field& field) {
  return field.name == "value" ? event.FindField("key") : nullptr;
}

bool MayHoldSecrets(std::string_view text) {
  // After a space, only the name of an option can announce one.
  return std::any_of(text.begin(), text.end(),
                     [](char c) { return c == '=' || c == ':' || c == '-'; });
}

std::vector<Stretch> FindSecrets(std::string_view text) {
  std::vector<Stretch> secrets;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '=' && text[at] != ':' && text[at] != ' ') continue;
    const Stretch secret = SecretAt(text, at);
    if (secret.end <= secret.begin) continue;
    secrets.push_back(secret);
    at = secret.end - 1;
  }
  return secrets;
}

void MaskSecrets(std::string& text) {
  std::string masked;
  size_t copied = 0;
  for (const Stretch& secret : FindSecrets(text)) {
    masked.append(text, copied, secret.begin - copied).append(kMask);
    copied = secret.end;
  }
  if (copied != 0) text = std::move(masked.append(text, copied));
}

}  // namespace jfrview
