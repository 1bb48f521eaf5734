#include "parser/format/chunk_location.h"

#include <algorithm>

namespace jfrview {

std::vector<TimeSpan> ChunkLocation::Spans() const {
  std::vector<TimeSpan> spans = {{start(), end()}};
  if (corrected == nullptr) return spans;
  for (const ClockStep& step : corrected->steps) {
    if (step.amount <= 0 || step.time <= start()) continue;
    spans.back().second = std::max(spans.back().first, SaturatingSubtract(step.time, step.amount));
    spans.emplace_back(step.time, end());
  }
  return spans;
}

StatusOr<std::shared_ptr<const File>> ChunkLocation::Open() const {
  if (held != nullptr) return held;
  ASSIGN_OR_RETURN(File file, File::Open(path));
  return std::make_shared<const File>(std::move(file));
}

std::string ChunkLocation::Describe() const {
  return offset == 0 ? path : fmt::format("{}, chunk at byte {}", path, offset);
}

}  // namespace jfrview
