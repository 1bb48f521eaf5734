#include "tool/scrub/redactor.h"

#include <algorithm>

#include "base/lists.h"
#include "base/suggest.h"
#include "base/wildcard.h"
#include "query/decode/decoder.h"
#include "query/decode/event_filter.h"
#include "query/decode/schema.h"

namespace jfrview {
namespace {

constexpr size_t kMaxRecentSize = 16 << 20;

bool HoldsText(const Field& field) { return field.ValueType().encoding == Encoding::kString; }

// The JDK's jfr fails on a frame with no method, and on a method with no class.
bool CannotBeNull(const Type& owner, const Field& field) {
  return KindOfStruct(owner.name) == Kind::kMethod && field.pooled && !HoldsText(field) &&
         field.name == (owner.name.ends_with("Frame") ? "method" : "type");
}

// A thread has its name in both.
bool IsFieldNamed(const Type& owner, const Field& field, std::string_view name) {
  constexpr std::string_view kThreadNames[] = {"javaName", "osName"};
  return field.name == name || (KindOfStruct(owner.name) == Kind::kThread &&
                                IsIn(kThreadNames, name) && IsIn(kThreadNames, field.name));
}

// Only the names in a descriptor may change, or the JDK could not read it.
std::vector<Stretch> ClassNamesIn(std::string_view text, TextRole role) {
  const bool is_array =
      text.starts_with('[') && (text.ends_with(';') || text.rfind('[') + 2 == text.size());
  if (role == TextRole::kClassName && !is_array) return {{0, text.size()}};
  std::vector<Stretch> names;
  for (size_t at = text.find('L'); at != std::string_view::npos; at = text.find('L', at)) {
    names.push_back({at + 1, std::min(text.find(';', at), text.size())});
    at = names.back().end;
  }
  return names;
}

}  // namespace

Status Redactor::Prepare(const RedactionRules& rules, Scan& scan) {
  metadata_ = scan.metadata();
  masks_secrets_ = rules.secrets;
  for (const std::string& pattern : rules.patterns) RETURN_IF_ERROR(patterns_.Add(pattern));
  for (const std::string& list : rules.fields) {
    for (const std::string_view name : PatternsIn(list)) RETURN_IF_ERROR(AddField(name));
  }
  return rules.pseudonyms ? pseudonyms_.emplace().Learn(scan) : OkStatus();
}

// A slip must be an error, since the secret would otherwise stay.
Status Redactor::AddField(std::string_view name) {
  const size_t dot = name.rfind('.');
  if (dot == std::string_view::npos)
    return UsageError("--redact takes TYPE.FIELD, as in SocketRead.host, and not '{}'", name);
  const std::string_view type_name = name.substr(0, dot);
  const std::string_view field_name = name.substr(dot + 1);
  if (field_name == "startTime" || field_name == "duration")
    return UsageError("{} cannot be redacted, since it places the event in time", name);
  std::vector<std::string_view> type_names;
  std::vector<std::string_view> field_names;
  bool is_found = false;
  for (const Metadata* metadata : metadata_) {
    for (const Type& type : metadata->types()) {
      type_names.insert(type_names.end(), {type.name, ShortName(type)});
      if (!MatchesGlob(type.name, type_name) && !MatchesGlob(ShortName(type), type_name)) continue;
      if (type.is_wrapper) continue;
      for (const Field& field : type.fields) {
        field_names.push_back(field.name);
        if (!IsFieldNamed(type, field, field_name)) continue;
        if (CannotBeNull(type, field)) {
          return UsageError(
              "{} would redact {}.{}, without which the JDK cannot read a stack trace. Name the "
              "event types, or redact Class.name and Method.name",
              name, ShortName(type), field.name);
        }
        is_found = rules_of_[&field].is_redacted = true;
      }
    }
  }
  if (is_found) return OkStatus();
  if (!field_names.empty())
    return UsageError("{} has no field '{}'{}", type_name, field_name,
                      DidYouMean(field_name, field_names));
  const std::string hint = DidYouMean(type_name, type_names);
  return UsageError(
      "the recording has no type '{}' with fields{}", type_name,
      hint.empty()
          ? ". To redact a nested field, name the type that declares it, as in Thread.javaName"
          : hint);
}

Editor::Treatment Redactor::TreatmentOf(const Type& owner, const Field& field) {
  FieldRules& rules = rules_of_[&field];
  rules.owner = &owner;
  if (!HoldsText(field)) return rules.is_redacted ? Treatment::kBlank : Treatment::kKeep;
  rules.role = RoleOfField(owner, field);
  rules.is_redacted |= masks_secrets_ && MayBeSecretField(owner, field);
  const bool edits_all_text = !patterns_.empty() || masks_secrets_ || pseudonyms_;
  return (rules.is_redacted || edits_all_text) && !owner.is_wrapper ? Treatment::kEditText
                                                                    : Treatment::kKeep;
}

void Redactor::Enter(const EventReader& event) {
  if (!masks_secrets_ && !pseudonyms_) return;
  const Type& type = event.type();
  if (std::exchange(entered_type_, &type) != &type) value_field_ = type.FindField("value");
  const Field* naming = value_field_ != nullptr ? NamingField(type, *value_field_) : nullptr;
  value_name_ = naming != nullptr ? event.Get(*naming).String().value_or("") : "";
}

std::string Redactor::Edited(std::string_view text, TextRole role) {
  TextEdits edits;
  if (role == TextRole::kClassName || role == TextRole::kDescriptor) {
    // People know these names with dots.
    std::string dotted(text);
    std::ranges::replace(dotted, '/', '.');
    for (const Stretch name : ClassNamesIn(text, role)) {
      patterns_.FindIn(text, name, edits);
      patterns_.FindIn(dotted, name, edits);
    }
    return std::move(edits).Apply(text);
  }
  patterns_.FindIn(text, {0, text.size()}, edits);
  if (masks_secrets_) {
    for (const Stretch secret : FindSecrets(text)) edits.Add(secret);
  }
  if (pseudonyms_) pseudonyms_->FindIn(text, role, edits);
  return std::move(edits).Apply(text);
}

const std::string* Redactor::Edit(const Field& field, std::string_view text) {
  const FieldRules& rules = rules_of_[&field];
  if (text.empty() || text == kMask) return nullptr;
  if (rules.is_redacted && rules.role == TextRole::kDescriptor) return &masked_descriptor_;
  const bool is_named = &field == value_field_ && !value_name_.empty();
  if (rules.is_redacted || (is_named && masks_secrets_ && IsSecretSetting(value_name_, text)))
    return &mask_;
  const TextRole role = is_named ? RoleOfName(value_name_) : rules.role;
  if (recent_size_ > kMaxRecentSize) {
    recent_ = {};
    recent_size_ = 0;
  }
  const auto [entry, is_new] = recent_[static_cast<size_t>(role)].try_emplace(text);
  std::optional<std::string>& edited = entry->second;
  if (is_new) {
    edited = Edited(text, role);
    recent_size_ += sizeof *entry + text.size() + edited->size();
    if (edited == text) edited.reset();
  }
  return edited ? &*edited : nullptr;
}

std::map<std::string, uint64_t> Redactor::Changes() const {
  std::map<std::string, uint64_t> changes;
  for (const auto& [field, rules] : rules_of_) {
    if (rules.changes != 0) changes[rules.owner->name + "." + field->name] += rules.changes;
  }
  return changes;
}

}  // namespace jfrview
