#include "writer/value_copier.h"

#include "base/text.h"
#include "parser/format/datum.h"
#include "parser/format/layout.h"
#include "writer/byte_writer.h"

namespace jfrview {
namespace {

ByteReader AfterItem(const Field& field, ByteReader in) {
  if (!field.pooled) return AfterValue(field.type->layout, in);
  in.SkipVarints(1);
  return in;
}

}  // namespace

void ValueCopier::Copy(const Type& type, ByteReader in, std::string& out) {
  Splice splice{in, in.position(), out};
  Walk(type, splice);
  out += AsChars({splice.appended_to, splice.in.position()});
}

const std::vector<ValueCopier::Step>& ValueCopier::StepsOf(const Type& type) {
  using enum Step::Action;
  std::vector<Step>& steps = types_[type.index].steps;
  if (!steps.empty()) return steps;
  for (const Field& field : type.fields) {
    const Encoding encoding = field.type->encoding;
    const bool is_number = encoding != Encoding::kStruct && encoding != Encoding::kString;
    Step::Action action = is_number && !field.pooled ? kSkip : kValue;
    if (field.pooled && !field.array) action = kKey;
    const auto treatment =
        editor_ != nullptr ? editor_->TreatmentOf(type, field) : Editor::Treatment::kKeep;
    if (treatment == Editor::Treatment::kEditText) action = kEditText;
    if (treatment == Editor::Treatment::kBlank) action = kBlank;
    steps.push_back({action, &field});
  }
  return steps;
}

[[gnu::always_inline]] inline void ValueCopier::Need(const Type& type, uint64_t key) {
  static constexpr uint8_t kMark = 0;
  const uint8_t*& place = types_[type.index].needed.PlaceOf(key, arena_);
  if (std::exchange(place, &kMark) == nullptr) waiting_.emplace_back(&type, key);
}

void ValueCopier::Walk(const Type& type, Splice& splice) {
  ByteReader& in = splice.in;
  if (type.encoding != Encoding::kStruct) {
    if (uint64_t key = 0; type.encoding == Encoding::kString && ReadKeyOfString(in, key))
      Need(type, key);
    Skip(type.layout, in);
    return;
  }
  for (const auto& [action, field] : StepsOf(type)) {
    if (action == Step::Action::kKey) {
      Need(*field->type, in.Varint());
    } else if (action == Step::Action::kSkip) {
      Skip(field->layout, in);
    } else if (action == Step::Action::kBlank) {
      Blank(*field, splice);
    } else {
      for (uint64_t left = field->array ? in.Count() : 1; left > 0; --left)
        action == Step::Action::kEditText ? EditItem(*field, splice) : WalkItem(*field, splice);
    }
  }
}

void ValueCopier::WalkItem(const Field& field, Splice& splice) {
  field.pooled ? Need(*field.type, splice.in.Varint()) : Walk(*field.type, splice);
}

// Text that cannot be read cannot be checked, so it becomes a plain null.
void ValueCopier::EditItem(const Field& field, Splice& splice) {
  const std::optional<std::string_view> text =
      Datum::Item(*source_, field, splice.in).String(text_storage_);
  const std::string* edited = text ? editor_->Edit(field, *text) : nullptr;
  if (text && edited == nullptr) return WalkItem(field, splice);
  std::string bytes;
  const Content content = edited != nullptr ? Content{RepairUtf8(*edited)} : Content();
  // Valid text fits any field that holds text.
  encoder_.AppendItem(field, content, bytes).IgnoreError();
  if (edited != nullptr) {
    editor_->CountChange(field);
    // For the constant that may hold the new text.
    Splice of_new_text{ByteReader(AsBytes(bytes)), nullptr, splice.out};
    WalkItem(field, of_new_text);
  }
  Replace(AfterItem(field, splice.in), bytes, splice);
}

void ValueCopier::Blank(const Field& field, Splice& splice) {
  std::string bytes;
  // Null fits any field, and needs no constant.
  encoder_.AppendField(field, {}, bytes).IgnoreError();
  const ByteReader after = AfterValue(field.layout, splice.in);
  if (AsChars({splice.in.position(), after.position()}) != bytes) editor_->CountChange(field);
  Replace(after, bytes, splice);
}

void ValueCopier::Replace(ByteReader after, std::string_view bytes, Splice& splice) {
  splice.out.append(AsChars({splice.appended_to, splice.in.position()})).append(bytes);
  splice.in = after;
  splice.appended_to = after.position();
}

// A key that the source does not define stays undefined.
void ValueCopier::CopyConstant(const Type& type, uint64_t key) {
  PerType& target = types_[type.index];
  const ByteReader in = encoder_.Find(type, key);
  std::optional<std::string> earlier;
  // JDK 8 can leave a string in an earlier chunk, which may not be copied.
  if (!in.ok() && type.encoding == Encoding::kString && source_ != nullptr && key != 0)
    earlier = source_->PooledString(key);
  if (!in.ok() && !earlier) return;
  ++target.entries;
  AppendVarint(key, target.pool);
  earlier ? AppendString(*earlier, target.pool) : Copy(type, in, target.pool);
}

std::string ValueCopier::TakePools() {
  // In the order in which they were met, which is much that of the source's bytes.
  for (size_t next = 0; next < waiting_.size(); ++next)
    CopyConstant(*waiting_[next].first, waiting_[next].second);
  std::string pools;
  // JDK 17 and later refuse a pool with no entries.
  AppendVarint(std::ranges::count_if(types_, [](const PerType& one) { return one.entries != 0; }),
               pools);
  for (const Type& type : metadata_.types()) {
    PerType& one = types_[type.index];
    if (one.entries == 0) continue;
    AppendVarint(type.id, pools);
    AppendVarint(one.entries, pools);
    pools += std::exchange(one.pool, {});
  }
  return pools;
}

}  // namespace jfrview
