// What a scrub changes in the events that it keeps.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "base/note.h"
#include "parser/format/event_reader.h"
#include "parser/recording/scan.h"
#include "tool/scrub/patterns.h"
#include "tool/scrub/pseudonyms.h"
#include "writer/value_copier.h"

namespace jfrview {

struct RedactionRules {
  // Lists of TYPE.FIELD.
  std::vector<std::string> fields;
  std::vector<std::string> patterns;
  bool secrets = false;
  bool pseudonyms = false;
};

// Borrows the metadata of the scan that it is prepared with.
class Redactor final : public Editor {
 public:
  // A UsageError for a field that no type has, or a pattern that is none. For pseudonyms it reads
  // the whole window.
  Status Prepare(const RedactionRules& rules, Scan& scan);

  // Must precede the copying of each event.
  void Enter(const EventReader& event);

  Treatment TreatmentOf(const Type& owner, const Field& field) override;
  const std::string* Edit(const Field& field, std::string_view text) override;
  void CountChange(const Field& field) override { ++rules_of_[&field].changes; }

  // By TYPE.FIELD.
  std::map<std::string, uint64_t> Changes() const;
  // At the end.
  Notes NotesOn(const Scan& scan) const { return patterns_.NotesOn(scan); }

 private:
  struct FieldRules {
    const Type* owner = nullptr;
    TextRole role = TextRole::kProse;
    bool is_redacted = false;
    uint64_t changes = 0;
  };

  Status AddField(std::string_view name);
  std::string Edited(std::string_view text, TextRole role);

  std::span<const Metadata* const> metadata_;
  Patterns patterns_;
  bool masks_secrets_ = false;
  std::optional<Pseudonyms> pseudonyms_;
  absl::flat_hash_map<const Field*, FieldRules> rules_of_;

  // If the current event is a property or variable: its field for the value, and its name.
  const Type* entered_type_ = nullptr;
  const Field* value_field_ = nullptr;
  std::string value_name_;

  // By role. Most texts recur in each chunk, and many in each event. Empty if it stays.
  std::array<absl::flat_hash_map<std::string, std::optional<std::string>>,
             static_cast<size_t>(TextRole::kDescriptor) + 1>
      recent_;
  size_t recent_size_ = 0;
  const std::string mask_{kMask};
  const std::string masked_descriptor_ = fmt::format("(L{};)V", kMask);
};

}  // namespace jfrview
