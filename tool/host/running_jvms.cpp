#include "tool/host/running_jvms.h"

#include "base/lists.h"
#include "base/saturating.h"
#include "base/text.h"
#include "parser/recording/window.h"
#include "tool/host/overview.h"
#include "tool/sources/attach_client.h"

namespace jfrview {

std::vector<Column> RepositoryColumns() {
  return {{"span", "Span", {Kind::kDuration}},
          {"age", "Age", {Kind::kDuration}},
          {"size", "Size", {Kind::kNumber, Unit::kBytes}}};
}

std::vector<Value> RepositoryValues(const Repository& repository) {
  const std::vector<ChunkLocation>& chunks = repository.recording.chunks;
  int64_t start = INT64_MAX;
  for (const ChunkLocation& chunk : chunks) start = std::min(start, chunk.start());
  const int64_t end = EndOfData(chunks);
  const int64_t age = std::max<int64_t>(SaturatingSubtract(absl::ToUnixNanos(absl::Now()), end), 0);
  return {chunks.empty() ? Value() : Value::Integer(SaturatingSubtract(end, start)),
          chunks.empty() ? Value() : Value::Integer(age),
          repository.modified == absl::InfinitePast() ? Value() : Value::Unsigned(repository.size)};
}

RunningJvms RunningJvms::Find(const Checker& checker) {
  RunningJvms running{FindRunningJvms()};
  std::vector<ChosenSource> sources;
  sources.reserve(running.jvms.size());
  for (const RunningJvm& jvm : running.jvms) sources.push_back(SourceOfJvm(jvm));
  running.checkups = checker.Check(sources);
  return running;
}

Sheet RunningJvms::ToSheet() const {
  std::vector<Column> columns = {{"pid", "PID", {Kind::kNumber, Unit::kIdentifier}},
                                 {"mainClass", "Main Class", {Kind::kText}},
                                 {"version", "Version", {Kind::kText}},
                                 {"agent", "Agent", {Kind::kBoolean}},
                                 {"recording", "Recording", {Kind::kBoolean}}};
  AddAll(columns, RepositoryColumns());
  AddAll(columns, HealthColumns());
  std::vector<std::vector<Value>> rows;
  for (const RunningJvm& jvm : jvms) {
    std::vector<Value> row = {
        Value::Integer(jvm.process.pid), Value::TextOrNull(RepairUtf8(jvm.main_class)),
        Value::TextOrNull(RepairUtf8(jvm.version)),
        Value::Boolean(jvm.live ? jvm.live->has_agent : HasAgent(jvm.process)),
        jvm.live ? Value::Boolean(!jvm.live->open_chunks.empty()) : Value()};
    AddAll(row, RepositoryValues(jvm.repository));
    AddAll(row, HealthValues(checkups[rows.size()]));
    rows.push_back(std::move(row));
  }
  return Sheet::Of("jvms", "Running JVMs", std::move(columns), std::move(rows));
}

StatusOr<std::vector<std::string>> RunningJvms::Lines(int width) const {
  Table more{{{"version", "Version", {Kind::kText}},
              {"agent", "Agent", {Kind::kText}},
              {"age", "Age", {Kind::kText}}}};
  for (size_t i = 0; i < jvms.size(); ++i) {
    const RunningJvm& jvm = jvms[i];
    const std::optional<absl::Duration>& age = checkups[i].age;
    more.rows.push_back(
        {Value::TextOrNull(RepairUtf8(jvm.version)),
         jvm.live ? Value::Text(jvm.live->has_agent ? "yes" : "no") : Value(),
         age ? Value::Text(absl::FormatDuration(absl::Trunc(*age, absl::Seconds(1))) +
                           (*age < absl::Seconds(1) ? "s" : ""))
             : Value()});
  }
  return OverviewLines(checkups, width, more);
}

Notes RunningJvms::notes() const {
  Notes notes;
  for (const RunningJvm& jvm : jvms) {
    if (!jvm.live)
      notes.push_back(
          {NoteCode::kPermission, fmt::format("{}.", jvm.process.Unreadable().message())});
    if (jvm.process.stopped)
      notes.push_back({NoteCode::kStopped, fmt::format("JVM {} is stopped.", jvm.process.pid)});
  }
  return notes;
}

}  // namespace jfrview
