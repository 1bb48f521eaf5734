// The time is linear because a name never reaches back past an earlier sign, and because a search
// forward is either bounded or finds a secret, which is then skipped.
#include "query/secrets/secret_syntax.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "query/secrets/secret_names.h"
#include "query/secrets/secret_shapes.h"
#include "query/secrets/secret_values.h"

namespace jfrview {
namespace {

bool IsSettingCharacter(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '.' || c == '-';
}

bool IsAnyOfWords(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto one) { return absl::EqualsIgnoreCase(word, one); });
}

std::string_view NameEndingAt(std::string_view text, size_t end) {
  size_t start = end;
  while (start > 0 && IsSettingCharacter(text[start - 1])) --start;
  return text.substr(start, end - start);
}

std::string_view NameStartingAt(std::string_view text, size_t start) {
  size_t end = start;
  while (end < text.size() && IsSettingCharacter(text[end])) ++end;
  return text.substr(start, end - start);
}

// What stands before a sign.
struct SettingName {
  std::string_view text;
  size_t start = 0;
  // The character before it. The start of the text is that of a line.
  char after = '\n';
  bool is_quoted = false;
  bool is_option = false;
  Suspicion suspicion = Suspicion::kNothing;
};

// For the "value" at `start`: in name="password" value="x", and its like in JSON, YAML and XML.
Suspicion SuspicionOfPair(std::string_view text, size_t start) {
  const auto previous = [&] {
    while (start > 0 && IsOneOf(text[start - 1], " \t\r\n\"'\\,:=<>/")) --start;
    const std::string_view name = NameEndingAt(text, start);
    start -= name.size();
    return name;
  };
  std::string_view name = previous();
  // A closing tag.
  if (IsAnyOfWords(name, {"name", "key"})) name = previous();
  return IsAnyOfWords(previous(), {"name", "key"}) ? SuspicionOf(name) : Suspicion::kNothing;
}

SettingName NameUpTo(std::string_view text, size_t end) {
  SettingName name{.text = NameEndingAt(text, end)};
  name.start = end - name.text.size();
  if (name.start > 0) name.after = text[name.start - 1];
  name.is_option = name.text.starts_with('-') && !IsOneOf(name.after, ")]");
  if (name.text.starts_with("-D") &&
      SuspicionOf(name.text) <= SuspicionOfSetting(name.text.substr(2)))
    name.text.remove_prefix(2);
  const bool is_setting = name.is_option || IsOneOf(name.after, "?&") || name.text == "KEY";
  name.suspicion = is_setting ? SuspicionOfSetting(name.text) : SuspicionOf(name.text);
  if (name.suspicion != Suspicion::kNothing) return name;
  if (absl::EqualsIgnoreCase(name.text, "value")) {
    name.suspicion = SuspicionOfPair(text, name.start);
  } else if (name.after == ' ' && absl::EqualsIgnoreCase(name.text, "key") &&
             IsAnyOfWords(NameEndingAt(text, name.start - 1),
                          {"api", "secret", "private", "access", "account", "license", "master",
                           "signing", "encryption"})) {
    name.suspicion = Suspicion::kStrong;
  }
  return name;
}

// Blanks, quotes and an index, as in [0], can stand between a name and the sign at `at`.
SettingName NameBeforeSign(std::string_view text, size_t at) {
  size_t end = at;
  bool is_quoted = false;
  for (; end > 0 && (absl::ascii_isdigit(text[end - 1]) || IsOneOf(text[end - 1], " \t\"'\\[]"));
       --end)
    is_quoted |= IsOneOf(text[end - 1], "\"'");
  SettingName name = NameUpTo(text, end);
  // As in secrets[db].
  if (name.suspicion == Suspicion::kNothing && name.after == '[' && text[end] == ']')
    name = NameUpTo(text, name.start - 1);
  name.is_quoted = is_quoted;
  return name;
}

// The word at `begin`, without what closes it in a list. Enough to know a harmless one.
std::string_view FirstWordOfValue(std::string_view text, size_t begin) {
  constexpr size_t kEnough = 16;
  const std::string_view start = text.substr(begin, kEnough);
  return start.substr(0, FindOrEnd(start, " \t\r\n,;&)]}", 0));
}

// A value with no quotes that is no more than a word, a list or an object.
Stretch PlainValue(std::string_view text, size_t begin, const SettingName& name) {
  size_t from = begin;
  if (IsOneOf(text[begin], "[{")) {
    from = EndOfBrackets(text, begin);
    if (name.is_quoted) return {begin, from};
  } else if (IsAnyOfWords(FirstWordOfValue(text, begin),
                          {"basic", "bearer", "token", "negotiate"})) {
    from = SkipBlanks(text, FindOrEnd(text, kWhiteSpace, begin));
  }
  // Its scheme can be any word.
  if (absl::EndsWithIgnoreCase(name.text, "authorization")) return {begin, EndOfHeader(text, from)};
  if (name.is_option) return {begin, EndOfOption(text, from)};
  if (name.after == ';') return {begin, EndInConnectionString(text, from)};
  if (IsOneOf(name.after, "?&")) return {begin, FindOrEnd(text, "& \t\r\n", from)};
  // JSON's numbers, and its null.
  if (name.is_quoted && (absl::ascii_isdigit(text[begin]) || text.substr(begin, 4) == "null"))
    return {begin, FindOrEnd(text, ",} \t\r\n", from)};
  return {begin, FindOrEnd(text, kWhiteSpace, from)};
}

Stretch ValueOfSetting(std::string_view text, size_t begin, const SettingName& name) {
  if (begin == text.size()) return {};
  if (IsQuoteAt(text, begin)) return Quoted(text, begin);
  const bool is_odbc = name.after == ';' && name.text == "PWD";
  if (!is_odbc && IsHarmless(name.text, name.suspicion, FirstWordOfValue(text, begin))) return {};
  return PlainValue(text, begin, name);
}

Stretch AfterEqualsSign(std::string_view text, size_t at) {
  const SettingName name = NameBeforeSign(text, at);
  if (name.suspicion == Suspicion::kNothing) return {};
  const size_t sign_end = at + (text.substr(at).starts_with("=> ") ? 2 : 1);
  const size_t begin = SkipBlanks(text, sign_end);
  if (begin > sign_end && text[at - 1] != ' ') {
    // The value is empty if another setting follows.
    const std::string_view next = NameStartingAt(text, begin);
    if (name.is_option) return {sign_end, EndOfOption(text, sign_end)};
    if (next.starts_with('-') || text.substr(begin + next.size()).starts_with('=')) return {};
  }
  return ValueOfSetting(text, begin, name);
}

// In a sentence, a colon more often starts an explanation: "Unexpected token: }".
bool AnnouncesInProse(const SettingName& name, std::string_view value) {
  // MySQL's "using password: YES".
  if (value.starts_with("YES)") || value.starts_with("NO)")) return false;
  if (StartsOpaque(value.substr(IsQuoteAt(value, 0) ? 1 : 0))) return true;
  if (name.suspicion == Suspicion::kWeak) return LastWord(name.text) != name.text;
  return !IsAnyOfWords(name.text, {"token", "tokens", "credential", "credentials", "jwt"});
}

// Without a space, a colon more often parts a host from its port, or a path from the next.
bool AnnouncesWithoutSpace(const SettingName& name, std::string_view value) {
  if (IsOneOf(name.after, "/\\:@") || IsOneOf(value[0], "/:")) return false;
  const bool is_number = std::ranges::all_of(FirstWordOfValue(value, 0), absl::ascii_isdigit);
  if (absl::EndsWithIgnoreCase(name.text, "password")) return true;
  return !is_number && SuspicionOfSetting(LastWord(name.text)) != Suspicion::kNothing &&
         (name.suspicion == Suspicion::kStrong || StartsOpaque(value) || IsQuoteAt(value, 0));
}

// JSON, YAML, a header, or a sentence.
Stretch AfterColon(std::string_view text, size_t at) {
  const SettingName name = NameBeforeSign(text, at);
  if (name.suspicion == Suspicion::kNothing) return {};
  const size_t begin = SkipBlanks(text, at + 1);
  if (name.is_quoted) {
    const size_t next = text.find_first_not_of(kWhiteSpace, begin);
    // On the next line there may as well be the stack of a thread of this name.
    const bool is_json = next != std::string_view::npos && text[next] == '"';
    return ValueOfSetting(text, is_json ? next : begin, name);
  }
  const std::string_view value = text.substr(begin);
  if (value.empty() || IsOneOf(value[0], "\r\n")) return {};
  if (absl::EndsWithIgnoreCase(name.text, "authorization") ||
      absl::EndsWithIgnoreCase(name.text, "cookie"))
    return IsQuoteAt(text, begin) ? Quoted(text, begin) : Stretch{begin, EndOfHeader(text, begin)};
  const bool is_variable = std::ranges::none_of(name.text, absl::ascii_islower);
  if (name.suspicion == Suspicion::kIndirect && !is_variable) return {};
  if (begin == at + 1)
    return AnnouncesWithoutSpace(name, value) ? ValueOfSetting(text, begin, name) : Stretch{};

  size_t lead = name.start;
  while (lead > 0 && IsOneOf(text[lead - 1], " \t-")) --lead;
  const char opener = lead == 0 ? '\n' : text[lead - 1];
  if (!IsOneOf(opener, "\r\n\"'{[,") && !AnnouncesInProse(name, value)) return {};
  if (IsQuoteAt(text, begin)) return Quoted(text, begin);
  if (IsHarmless(name.text, name.suspicion, FirstWordOfValue(text, begin))) return {};
  if (IsOneOf(opener, "\r\n")) {
    const bool is_block = IsOneOf(value[0], "|>");
    return {begin, is_block ? EndOfIndented(text, begin, name.start - lead)
                            : FindOrEnd(text, "\r\n", begin)};
  }
  return IsOneOf(name.after, "\"'") ? Stretch{begin, EndOfHeader(text, begin)}
                                    : PlainValue(text, begin, name);
}

// The password of the "user:password" at `begin`.
Stretch PasswordOfLogin(std::string_view text, size_t begin) {
  constexpr size_t kLongestUser = 200;
  const size_t user = begin + (IsQuoteAt(text, begin) ? 1 : 0);
  const std::string_view near = text.substr(0, user + kLongestUser);
  const size_t colon = FindOrEnd(near, ":= \t\r\n", user);
  if (colon >= near.size() || near[colon] != ':' || text.substr(colon).starts_with("://"))
    return {};
  // The ids of a user and a group.
  if (colon > user && std::ranges::all_of(near.substr(user, colon - user), absl::ascii_isdigit))
    return {};
  return {colon + 1, WordOrQuoted(text, begin).end};
}

bool IsLoginOption(std::string_view name) {
  return name == "-u" || name == "-U" || name == "--user" || name == "--proxy-user";
}

// "--password x", or a word that can only be meant as a value: "PASSWORD 'x'", "token 3f9a7c1e".
Stretch AfterSpace(std::string_view text, size_t at) {
  const std::string_view word = NameEndingAt(text, at);
  if (word.empty()) return {};
  const size_t begin = SkipBlanks(text, at);
  if (begin == text.size()) return {};
  const std::string_view value = text.substr(begin);
  if (word[0] == '-') {
    if (IsLoginOption(word)) return PasswordOfLogin(text, begin);
    const SettingName name = NameUpTo(text, at);
    if (!name.is_option || name.suspicion == Suspicion::kNothing) return {};
    const bool is_next_option =
        value[0] == '-' && (value.size() < 2 || IsOneOf(value[1], "-DX") || !StartsOpaque(value));
    return is_next_option ? Stretch{} : ValueOfSetting(text, begin, name);
  }
  // Most words are ruled out by their last letter.
  if (!IsOneOf(absl::ascii_tolower(word.back()), "dnty")) return {};
  if (absl::EqualsIgnoreCase(word, "by")) {
    const bool is_sql = absl::EndsWithIgnoreCase(text.substr(0, at), "identified by") &&
                        (word == "BY" || IsQuoteAt(text, begin));
    return is_sql ? WordOrQuoted(text, begin) : Stretch{};
  }
  const bool is_password = absl::EndsWithIgnoreCase(word, "password");
  if (!is_password && !IsAnyOfWords(word, {"token", "secret", "key"})) return {};
  const SettingName name = NameUpTo(text, at);
  if (name.suspicion != Suspicion::kStrong || name.after == '/') return {};
  const bool is_value =
      IsQuoteAt(text, begin) ? is_password || StartsOpaque(value.substr(1)) : StartsOpaque(value);
  return is_value ? WordOrQuoted(text, begin) : Stretch{};
}

// In a list of arguments: [--password, x] or ["--password", "x"].
Stretch AfterComma(std::string_view text, size_t at) {
  const size_t end = at > 0 && IsQuoteAt(text, at - 1) ? at - 1 : at;
  const std::string_view word = NameEndingAt(text, end);
  if (!word.starts_with('-')) return {};
  const size_t begin = SkipBlanks(text, at + 1);
  if (IsLoginOption(word)) return PasswordOfLogin(text, begin);
  const SettingName name = NameUpTo(text, end);
  if (!name.is_option || name.suspicion == Suspicion::kNothing) return {};
  const bool is_quoted = IsQuoteAt(text, begin);
  if (text.substr(is_quoted ? begin + 1 : begin).starts_with('-')) return {};
  if (is_quoted) return Quoted(text, begin);
  const size_t next = text.find(", ", begin);
  return {begin, std::min(next, text.size() - (text.ends_with(']') ? 1 : 0))};
}

// <password>x</password>, <entry key="password">x</entry>, and a <value> after such a <name>.
Stretch InElement(std::string_view text, size_t close) {
  const size_t at = text.substr(0, close).find_last_of("<>");
  if (at == std::string_view::npos || text[at] != '<' || text[close - 1] == '/') return {};
  const std::string_view tag = text.substr(0, close);
  size_t name_end = at + 1 + NameStartingAt(tag, at + 1).size();
  if (text[name_end] == ':') name_end += 1 + NameStartingAt(tag, name_end + 1).size();
  if (name_end == at + 1) return {};
  bool is_secret = NameUpTo(text, name_end).suspicion != Suspicion::kNothing;
  for (const std::string_view attribute : {" name=\"", " key=\""}) {
    if (const size_t found = tag.find(attribute, at); found != std::string_view::npos)
      is_secret |=
          SuspicionOf(NameStartingAt(tag, found + attribute.size())) != Suspicion::kNothing;
  }
  if (!is_secret) return {};
  size_t begin = close + 1;
  size_t end = FindOrEnd(text, "<", begin);
  constexpr std::string_view kData = "<![CDATA[";
  constexpr std::string_view kValue = "<value>";
  if (text.substr(end).starts_with(kData))
    return {end + kData.size(), std::min(text.find("]]>", end), text.size())};
  if (text.substr(end).starts_with(kValue)) {
    begin = end + kValue.size();
    end = FindOrEnd(text, "<", begin);
  }
  // Not the <password> of a usage message, nor a List<Token>.
  const bool was_cut = end == text.size() && begin < end && absl::ascii_isalnum(text[begin]);
  return was_cut || text.substr(end).starts_with("</") ? Stretch{begin, end} : Stretch{};
}

constexpr size_t kLongestAuthority = 2000;

// In "scheme://user:password@host", for the "://" at `at`. A token may stand in place of both.
Stretch PasswordOfUrl(std::string_view text, size_t at) {
  const size_t begin = at + 3;
  std::string_view rest = text.substr(begin, kLongestAuthority);
  if (!absl::StrContains(rest, '@')) return {};
  const size_t colon = rest.find(':');
  const size_t slash = rest.find('/');
  // People do not always encode a slash in a password, but a port is only digits.
  const bool has_password =
      colon < slash && rest.find_first_not_of("0123456789", colon + 1) != slash;
  rest = rest.substr(0, has_password ? rest.find('/', rest.find('@')) : slash);
  for (const char space : kWhiteSpace) rest = rest.substr(0, rest.find(space));
  const size_t end = rest.rfind('@');
  if (end == std::string_view::npos) return {};
  return {begin + (colon < end ? colon + 1 : 0), begin + end};
}

// In Oracle's "jdbc:oracle:thin:user/password@host", for the ':' at `at`.
Stretch PasswordOfOracleUrl(std::string_view text, size_t at) {
  if (!text.substr(0, at).ends_with("oracle:thin") && !text.substr(0, at).ends_with("oracle:oci"))
    return {};
  const size_t slash = FindOrEnd(text, "/@ :", at + 1);
  if (slash == text.size() || text[slash] != '/') return {};
  return {slash + 1, FindOrEnd(text, "@ ", slash)};
}

// In "curl -ubob:x" and "--user=bob:x", for the ':' at `at`.
Stretch PasswordOfJoinedLogin(std::string_view text, size_t at) {
  const std::string_view user = NameEndingAt(text, at);
  const size_t start = at - user.size();
  constexpr size_t kReach = 200;
  if (user.starts_with("-u") &&
      absl::StrContains(text.substr(0, start).substr(start - std::min(start, kReach)), "curl "))
    return PasswordOfLogin(text, start + 2);
  if (start > 0 && text[start - 1] == '=' && IsLoginOption(NameEndingAt(text, start - 1)))
    return PasswordOfLogin(text, start);
  return {};
}

Stretch PasswordInAnyUrl(std::string_view text, size_t at) {
  return text.substr(at).starts_with("://") ? PasswordOfUrl(text, at)
                                            : PasswordOfOracleUrl(text, at);
}

Stretch AtColon(std::string_view text, size_t at) {
  Stretch secret = PasswordInAnyUrl(text, at);
  if (!secret.empty() || text.substr(at).starts_with("://")) return secret;
  secret = PasswordOfJoinedLogin(text, at);
  return secret.empty() ? AfterColon(text, at) : secret;
}

Stretch SecretAt(std::string_view text, size_t at) {
  switch (text[at]) {
    case '=':
      return AfterEqualsSign(text, at);
    case ':':
      return AtColon(text, at);
    case ' ':
    case '\t':
      return AfterSpace(text, at);
    case ',':
      return AfterComma(text, at);
    case '>':
      return InElement(text, at);
    default:
      return {};
  }
}

}  // namespace

void FindSecretsBySyntax(std::string_view text, std::vector<Stretch>& secrets) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] > '>') continue;
    const Stretch secret = SecretAt(text, at);
    if (secret.empty()) continue;
    secrets.push_back(secret);
    at = secret.end - 1;
  }
}

void FindSecretsInUrls(std::string_view text, std::vector<Stretch>& secrets) {
  for (size_t at = 0; (at = text.find(':', at)) != std::string_view::npos;) {
    const Stretch secret = PasswordInAnyUrl(text, at);
    if (!secret.empty()) secrets.push_back(secret);
    at = secret.empty() ? at + 1 : secret.end;
  }
}

}  // namespace jfrview
