#include "tool/scrub/pseudonyms.h"

#include <absl/strings/str_split.h>

#include "parser/format/event_cursor.h"
#include "query/decode/decoder.h"
#include "tool/scrub/name_shapes.h"

namespace jfrview {
namespace {

// The search for a name takes time by the square of its length.
constexpr size_t kLongestKnownName = 1024;

bool IsNoName(std::string_view text) { return text.empty() || text == "N/A"; }

// A list of paths, such as a class path, has each looked up by itself.
template <typename Visit>
void ForEachName(std::string_view text, TextRole role, Visit visit) {
  const bool is_list = role == TextRole::kPath && text.starts_with('/');
  for (size_t at = 0; at < text.size();) {
    const size_t end = is_list ? std::min(text.find(":/", at), text.size()) : text.size();
    if (!IsNoName(text.substr(at, end - at))) visit(Stretch{at, end});
    at = end + 1;
  }
}

// Makes the thread "main" no part of "App.main(App.java)" or of "main-loop".
bool IsPartOfLongerName(std::string_view text, Stretch name) {
  const auto joins = [](char c) { return c == '.' || c == '$' || c == '_' || c == '-'; };
  return (name.begin > 1 && joins(text[name.begin - 1]) && IsWordCharacter(text[name.begin - 2])) ||
         (name.end + 1 < text.size() && joins(text[name.end]) &&
          IsWordCharacter(text[name.end + 1]));
}

}  // namespace

Status Pseudonyms::Learn(Scan& scan) {
  return scan.ForEachWhole("Reading", [this](Chunk& chunk) {
    LearnChunk(chunk);
    return OkStatus();
  });
}

void Pseudonyms::LearnChunk(Chunk& chunk) {
  std::vector<std::vector<std::pair<const Field*, TextRole>>> fields;
  std::vector<bool> wanted;
  for (const Type& type : chunk.metadata().types()) {
    fields.emplace_back();
    for (const Field& field : type.fields) {
      if (field.ValueType().encoding != Encoding::kString) continue;
      const TextRole role = RoleOfField(type, field);
      if (IsOneName(role) || NamingField(type, field) != nullptr || type.name == "jdk.ThreadDump")
        fields.back().emplace_back(&field, role);
    }
    wanted.push_back(!fields.back().empty());
    if (KindOfStruct(type.name) != Kind::kThread) continue;
    const Field whole{.type = &type};
    for (const uint64_t key : chunk.pools().Keys(type)) {
      const Datum thread(chunk, whole, chunk.pools().Find(type, key));
      for (const auto& [field, role] : fields.back())
        LearnText(thread.Member(*field).String().value_or(""), role);
    }
  }
  std::string storage;
  for (EventCursor cursor(chunk, std::move(wanted), {}); cursor.Next();) {
    const EventReader& event = cursor.event();
    for (auto [field, role] : fields[event.type().index]) {
      if (const Field* naming = NamingField(event.type(), *field))
        role = RoleOfName(event.Get(*naming).String().value_or(""));
      LearnText(event.Get(*field).String(storage).value_or(""), role);
    }
  }
}

void Pseudonyms::LearnText(std::string_view text, TextRole role) {
  if (IsOneName(role)) {
    return ForEachName(text, role, [&](Stretch name) {
      const std::string_view whole = name.In(text);
      LearnName(whole, role);
      if (role != TextRole::kHost) return;
      LearnName(absl::AsciiStrToLower(whole), role);
      LearnName(absl::AsciiStrToUpper(whole), role);
    });
  }
  // A thread dump has threads that no event names.
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    if (const size_t end = line.rfind('"'); line.starts_with('"') && end > 1)
      LearnName(line.substr(1, end - 1), TextRole::kThread);
  }
}

void Pseudonyms::LearnName(std::string_view name, TextRole role) {
  // Such as "/" or "1" would be found everywhere.
  const bool is_distinct =
      std::ranges::any_of(name,
                          [](char c) { return IsWordCharacter(c) && !absl::ascii_isdigit(c); }) ||
      std::ranges::count_if(name, absl::ascii_isdigit) > 3;
  if (!is_distinct || name.size() > kLongestKnownName || !known_.try_emplace(name, role).second)
    return;
  for (size_t end = 1; end <= name.size(); ++end) {
    if (end == name.size() || !IsWordCharacter(name[end])) beginnings_.emplace(name.substr(0, end));
  }
}

// The end of the longest, or 0.
std::pair<size_t, TextRole> Pseudonyms::KnownNameAt(std::string_view text, size_t at) const {
  std::pair<size_t, TextRole> longest;
  for (size_t end = at + 1; end <= text.size(); ++end) {
    if (end < text.size() && IsWordCharacter(text[end])) continue;
    const std::string_view name = text.substr(at, end - at);
    if (!beginnings_.contains(name)) break;
    const auto known = known_.find(name);
    if (known == known_.end()) continue;
    const TextRole role = known->second;
    if (role == TextRole::kHost || role == TextRole::kUser || name.starts_with('/') ||
        !IsPartOfLongerName(text, {at, end}))
      longest = {end, role};
  }
  return longest;
}

std::string_view Pseudonyms::StandIn(std::string_view name, TextRole role) {
  constexpr std::string_view kWords[] = {"host", "path", "user", "thread"};
  auto& of_role = stand_ins_[static_cast<size_t>(role)];
  const auto [entry, is_new] = of_role.try_emplace(
      role == TextRole::kHost ? absl::AsciiStrToLower(name) : std::string(name));
  if (is_new) {
    entry->second =
        fmt::format("{}{}-{}", role == TextRole::kPath && name.starts_with('/') ? "/" : "",
                    kWords[static_cast<size_t>(role)], of_role.size());
  }
  return entry->second;
}

void Pseudonyms::FindInProse(std::string_view text, bool has_addresses, TextEdits& edits) {
  const auto replace = [&](Stretch name, TextRole role) {
    if (name.begin < name.end) edits.Add(name, StandIn(name.In(text), role));
  };
  FindNamesByShape(text, has_addresses, replace);
  for (size_t at = 0; at < text.size(); ++at) {
    if (at > 0 && IsWordCharacter(text[at - 1]) && IsWordCharacter(text[at])) continue;
    const auto [end, role] = KnownNameAt(text, at);
    if (end == 0) continue;
    replace({at, end}, role);
    at = end - 1;
  }
}

void Pseudonyms::FindIn(std::string_view text, TextRole role, TextEdits& edits) {
  if (role == TextRole::kProse || role == TextRole::kVersion)
    return FindInProse(text, role == TextRole::kProse, edits);
  if (!IsOneName(role)) return;
  ForEachName(text, role, [&](Stretch name) { edits.Add(name, StandIn(name.In(text), role)); });
}

}  // namespace jfrview
