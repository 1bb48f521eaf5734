#include "tool/export/event_table.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_join.h>

#include "base/text.h"

namespace jfrview {
namespace {

ParquetColumn::Type ColumnTypeOf(const BoundPath& path) {
  using enum ParquetColumn::Type;
  const Kind kind = path.type().kind == Kind::kList ? path.type().item : path.type().kind;
  if (kind == Kind::kBoolean) return kBoolean;
  if (kind == Kind::kTimestamp) return kTimestamp;
  if (kind == Kind::kDuration || path.type().kind == Kind::kStackTrace) return kInteger;
  if (kind != Kind::kNumber) return kText;
  const Field& field = *path.leaf();
  const Encoding encoding = field.ValueType().encoding;
  if (encoding == Encoding::kFloat || encoding == Encoding::kDouble) return kReal;
  // An unsigned amount can be -1.
  const bool is_bits = field.measure == Measure::kNone || field.measure == Measure::kAddress;
  return field.is_unsigned && encoding == Encoding::kLong && is_bits ? kUnsigned : kInteger;
}

}  // namespace

EventTable::EventTable(Chunk& chunk, const Type& type, const JvmIdentity& jvm)
    : event_(chunk, type) {
  for (const auto& [name, value] :
       {std::pair("service", jvm.service), {"host", jvm.host}, {"jvm", jvm.run}}) {
    columns_.emplace_back(name, ParquetColumn::Type::kText);
    labels_.push_back(Value::TextOrNull(RepairUtf8(value)));
  }
  for (const Path& path : AllPaths(type)) {
    AddColumn(path);
    if (path.size() != 1 || TypeOf(*type.FindField(path[0])) != ValueType{Kind::kThread}) continue;
    for (const char* id : {"javaThreadId", "osThreadId"}) AddColumn({path[0], id});
  }
}

void EventTable::AddColumn(const Path& path) {
  StatusOr<BoundPath> bound = BoundPath::Bind(event_.type(), path);
  if (!bound.ok()) return;
  std::string name = absl::StrJoin(path, "_");
  if (bound->type().kind == Kind::kStackTrace)
    name = name == "stackTrace" ? "stackId" : name + "Id";
  std::ranges::replace_if(name, [](uint8_t c) { return c < 0x80 && !absl::ascii_isalnum(c); }, '_');
  // SQL ignores case, and the folders give each table a column called date.
  const auto is_named = [&](const ParquetColumn& one) {
    return absl::EqualsIgnoreCase(one.name(), name);
  };
  while (name.empty() || absl::EqualsIgnoreCase(name, "date") ||
         std::ranges::any_of(columns_, is_named))
    name.insert(0, "event_");
  columns_.emplace_back(std::move(name), ColumnTypeOf(*bound), bound->type().kind == Kind::kList);
  bound->Prepare(event_);
  paths_.push_back(*std::move(bound));
}

void EventTable::AddRow(Decoder& decoder, ChunkStacks& stacks, ParquetFile& file) const {
  size_t column = 0;
  for (const Value& label : labels_) file.Add(column++, label);
  for (const BoundPath& path : paths_) {
    file.Add(column++, path.type().kind == Kind::kStackTrace
                           ? stacks.IdOf(path.Reach(event_, decoder.frames()))
                           : path.Read(event_, decoder, kAllFrames));
  }
  file.EndRow();
}

}  // namespace jfrview
