#include "query/secrets/secret_names.h"

#include <algorithm>
#include <span>
#include <string>

#include <absl/container/inlined_vector.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "base/lists.h"
#include "query/secrets/secret_cues.h"

namespace jfrview {
namespace {

// These count anywhere, also within a word. The second half, if any, comes somewhere later.
struct SuspiciousPart {
  std::string_view first;
  std::string_view second;
  Suspicion suspicion = Suspicion::kStrong;
};
constexpr SuspiciousPart kSuspiciousParts[] = {{"password", ""},
                                               {"passwd", ""},
                                               {"passphrase", ""},
                                               {"passcode", ""},
                                               {"storepass", ""},
                                               {"keypass", ""},
                                               {"pwd", ""},
                                               {"secret", ""},
                                               {"token", ""},
                                               {"credential", ""},
                                               {"authorization", ""},
                                               {"jwt", ""},
                                               {"api", "key"},
                                               {"private", "key"},
                                               {"accesskey", ""},
                                               {"jaas", "config"},
                                               {"auth", "", Suspicion::kWeak},
                                               {"sessionid", "", Suspicion::kWeak},
                                               {"sessid", "", Suspicion::kWeak}};

// They only happen to hold one of those.
constexpr std::string_view kLookAlikeStems[] = {"tokeniz", "tokenis", "secretary", "author"};

// These count as whole words, and the next also at the end of one, as in DBPASS.
constexpr std::string_view kSuspiciousWords[] = {"sig",  "signature", "pin",    "salt",   "pepper",
                                                 "otp",  "totp",      "psk",    "cred",   "creds",
                                                 "keys", "bearer",    "cookie", "cookies"};
constexpr std::string_view kSuspiciousEndings[] = {"pass", "pw", "key"};

// Words that only happen to end so.
constexpr std::string_view kLookAlikeWords[] = {
    "bypass", "compass", "encompass", "surpass", "trespass", "overpass", "underpass", "multipass",
    "monkey", "donkey",  "turkey",    "hockey",  "jockey",   "whiskey",  "hotkey",    "turnkey"};
// Keys that open nothing. A primary key and a routing key can: some services call theirs so.
constexpr std::string_view kOtherKeys[] = {"cache", "sort",   "foreign", "partition",
                                           "pub",   "public", "row",     "duplicate"};

// After a word with several meanings, these show that the value only describes a key.
constexpr std::string_view kAttributeWords[] = {
    "type",       "types",        "size",      "length",     "count",    "limit",
    "limits",     "format",       "algorithm", "algorithms", "alg",      "schemes",
    "file",       "path",         "dir",       "location",   "name",     "alias",
    "prefix",     "class",        "store",     "manager",    "factory",  "generator",
    "serializer", "deserializer", "converter", "through",    "enabled",  "timeout",
    "policy",     "mode",         "method",    "version",    "exchange", "filter"};
// A name that ends with one of these is more often that of a thread, a class, a file or a host.
constexpr std::string_view kThingWords[] = {
    "exception", "error",    "thread",  "worker", "pool", "executor", "scheduler", "refresher",
    "service",   "provider", "handler", "java",   "jar",  "com",      "failed"};

using NameWords = absl::InlinedVector<std::string_view, 8>;

// The words of `name`, as they stand in `lower`. Digits part them too.
NameWords WordsOfName(std::string_view name, std::string_view lower) {
  const auto starts_word = [&](size_t at) {
    // As in apiKey and APIKey.
    return absl::ascii_isupper(name[at]) &&
           (absl::ascii_islower(name[at - 1]) ||
            (at + 1 < name.size() && absl::ascii_islower(name[at + 1])));
  };
  NameWords words;
  for (size_t at = 0; at < name.size();) {
    const size_t begin = at++;
    if (!absl::ascii_isalpha(name[begin])) continue;
    while (at < name.size() && absl::ascii_isalpha(name[at]) && !starts_word(at)) ++at;
    words.push_back(lower.substr(begin, at - begin));
  }
  return words;
}

// `words` lie within `name`, which is in lower case.
Suspicion SuspicionOfParts(std::string_view name, std::span<const std::string_view> words) {
  std::string lower(name);
  for (const std::string_view word : words) {
    if (absl::StrContains(word, "authoriz") || absl::StrContains(word, "authorisa")) continue;
    for (const std::string_view stem : kLookAlikeStems) {
      if (const size_t at = word.find(stem); at != std::string_view::npos)
        lower[word.data() - name.data() + at] = ' ';
    }
  }
  for (const SuspiciousPart& part : kSuspiciousParts) {
    const size_t at = lower.find(part.first);
    if (at != std::string::npos && lower.find(part.second, at) != std::string::npos)
      return part.suspicion;
  }
  return Suspicion::kNothing;
}

Suspicion SuspicionOfWord(std::span<const std::string_view> words, size_t index) {
  const std::string_view word = words[index];
  const std::string_view before = index > 0 ? words[index - 1] : "";
  // A personal access token. First in a name, it is more often somebody's.
  if (IsIn(kSuspiciousWords, word) || (word == "pat" && index > 0) ||
      (word == "id" && before == "session"))
    return Suspicion::kWeak;
  for (const std::string_view ending : kSuspiciousEndings) {
    if (!word.ends_with(ending) || IsIn(kLookAlikeWords, word)) continue;
    const std::string_view kind = word == ending ? before : word.substr(0, word.rfind(ending));
    if (ending == "key") {
      if (IsIn(kOtherKeys, kind) || (kind.empty() && words.size() == 1)) break;
      return kind == "access" ? Suspicion::kStrong : Suspicion::kWeak;
    }
    return kind.empty() ? Suspicion::kWeak : Suspicion::kStrong;
  }
  return Suspicion::kNothing;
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

Suspicion SuspicionOf(std::string_view name) {
  if ((CuesIn(name) & kNameCue) == 0) return Suspicion::kNothing;
  const std::string lower = absl::AsciiStrToLower(name);
  const NameWords words = WordsOfName(name, lower);
  if (words.empty()) return Suspicion::kNothing;
  Suspicion suspicion = SuspicionOfParts(lower, words);
  const bool is_attribute = IsIn(kAttributeWords, words.back());
  for (size_t i = 0; i < words.size() && !is_attribute; ++i) {
    const Suspicion of_word = SuspicionOfWord(words, i);
    if (of_word > suspicion && (i + 1 == words.size() || !IsIn(kAttributeWords, words[i + 1])))
      suspicion = of_word;
  }
  if (suspicion == Suspicion::kNothing) return suspicion;
  return is_attribute || IsIn(kThingWords, words.back()) ? Suspicion::kIndirect : suspicion;
}

Suspicion SuspicionOfSetting(std::string_view name) {
  if ((CuesIn(name) & kNameCue) == 0) return Suspicion::kNothing;
  const NameWords words = WordsOfName(name, name);
  const bool is_key = words.size() == 1 && absl::EqualsIgnoreCase(words[0], "key");
  return is_key ? Suspicion::kWeak : SuspicionOf(name);
}

bool IsHarmless(std::string_view name, Suspicion suspicion, std::string_view value) {
  // The shell's directories. To ODBC, PWD is the password.
  if (name == "PWD" || name == "OLDPWD")
    return value.starts_with('/') || (value.size() > 2 && value.substr(1, 2) == ":\\");
  if (suspicion == Suspicion::kStrong) return false;
  // That of a method, or of a processor.
  if (absl::EndsWithIgnoreCase(name, "signature") &&
      (value.starts_with('(') || (value.starts_with("0x") && value.size() <= 10)))
    return true;
  constexpr std::string_view kPlainValues[] = {"true", "false", "null", "ALL-UNNAMED"};
  return IsIn(kPlainValues, value);
}

void ForEachNameCue(absl::FunctionRef<void(std::string_view)> add) {
  for (const SuspiciousPart& part : kSuspiciousParts) add(part.first);
  for (const std::string_view word : kSuspiciousWords) add(word);
  for (const std::string_view ending : kSuspiciousEndings) add(ending);
  add("pat");
  add("session");
}

}  // namespace jfrview
