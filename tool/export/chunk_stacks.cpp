#include "tool/export/chunk_stacks.h"

#include <xxhash.h>

#include "query/values/java_names.h"

namespace jfrview {
namespace {

constexpr size_t kStackGroupSize = 16 << 20;

bool IsTruncated(const Datum& trace) { return trace.Member("truncated").Integer() != 0; }

}  // namespace

ChunkStacks::Method ChunkStacks::MethodOf(const Datum& method, const Field& field) {
  if (method.is_null()) return {};
  const auto [entry, is_new] = methods_.try_emplace(method.address());
  if (!is_new) return entry->second;
  const Value decoded = decoder_.Decode(method, field, {Kind::kMethod}, kAllFrames);
  const std::string name = StableName(decoded.text());
  return entry->second = {Value::TextOrNull(name), XXH64(name.data(), name.size(), 0)};
}

template <typename Visit>
void ChunkStacks::ForEachFrame(const Datum& trace, Visit visit) {
  const Datum frames = trace.Member("frames");
  if (!frames.is_array()) return;
  const Field* method = frames.type().FindField("method");
  const Field* line = frames.type().FindField("lineNumber");
  if (method == nullptr) return;
  for (Datum::Elements elements = frames.elements(); elements.left() > 0;) {
    const Datum frame = elements.Next();
    visit(MethodOf(frame.Member(*method), *method),
          line != nullptr ? std::max<int64_t>(frame.Member(*line).Integer(), 0) : 0);
  }
}

// docs/parquet.md defines the id. Tables that users have stored depend on it.
Value ChunkStacks::IdOf(const Datum& trace) {
  if (!trace.is_structure()) return {};
  const auto [entry, is_new] = ids_.try_emplace(trace.address());
  if (!is_new) return entry->second;
  words_.clear();
  ForEachFrame(trace, [&](const Method& method, int64_t line) {
    words_.insert(words_.end(), {method.hash, static_cast<uint64_t>(line)});
  });
  if (words_.empty()) return {};
  const uint64_t id =
      XXH64(words_.data(), words_.size() * sizeof(uint64_t), IsTruncated(trace) ? 1 : 0);
  if (!folder_.HasStack(id)) unstored_.try_emplace(id, trace);
  return entry->second = Value::Integer(static_cast<int64_t>(id));
}

StatusOr<size_t> ChunkStacks::Store() {
  using enum ParquetColumn::Type;
  std::vector<uint64_t> ids;
  for (const auto& [id, trace] : unstored_) {
    if (!folder_.HasStack(id)) ids.push_back(id);
  }
  if (ids.empty()) return 0;
  std::ranges::sort(ids);
  ParquetFile file(folder_.PathOfStacks(ids), {{"stackId", kInteger},
                                               {"method", kText},
                                               {"frames", kText, true},
                                               {"lines", kInteger, true},
                                               {"truncated", kBoolean}});
  for (const uint64_t id : ids) {
    const Datum& trace = unstored_.at(id);
    std::vector<Value> frames;
    std::vector<Value> lines;
    ForEachFrame(trace, [&](const Method& method, int64_t line) {
      frames.push_back(method.name);
      lines.push_back(line != 0 ? Value::Integer(line) : Value());
    });
    // What is read past the chunk's allowance is null.
    if (frames.empty() || chunk_.is_overspent()) return TooMuchWork();
    file.Add(0, Value::Integer(static_cast<int64_t>(id)));
    file.Add(1, frames.front());
    file.Add(2, Value::List(std::move(frames)));
    file.Add(3, Value::List(std::move(lines)));
    file.Add(4, Value::Boolean(IsTruncated(trace)));
    file.EndRow();
    if (file.buffered() > kStackGroupSize) RETURN_IF_ERROR(file.Flush());
  }
  RETURN_IF_ERROR(file.Finish());
  RETURN_IF_ERROR(folder_.PublishStacks(file, ids));
  return ids.size();
}

}  // namespace jfrview
