#include "tool/host/jvm_listing.h"

#include <absl/strings/str_join.h>
#include <absl/time/clock.h>

#include "base/lists.h"
#include "base/text.h"
#include "tool/host/running_jvms.h"
#include "views/render/render.h"

namespace jfrview {
namespace {

Value TextOrMissing(const std::string& text) {
  return text.empty() ? Value() : Value::Text(RepairUtf8(text));
}

Sheet LeftSheet(const std::vector<LeftRepository>& all, Notes& notes) {
  std::vector<Column> columns = {{"path", "Repository", {Kind::kText}}};
  AddAll(columns, RepositoryColumns());
  std::vector<std::vector<Value>> rows;
  for (const LeftRepository& left : all) {
    AddAll(rows.emplace_back(std::vector{TextOrMissing(left.path)}),
           RepositoryValues(left.repository));
    if (left.repository.WasJustWritten()) {
      notes.push_back(
          {NoteCode::kUnseen, fmt::format("{} was just written to. Its JVM may still be running "
                                          "out of sight, for example in another container.",
                                          left.path)});
    }
    if (!left.repository.recording.notes.empty())
      notes.push_back(left.repository.recording.notes.front());
  }
  return Sheet::Of("repositories", "Repositories of Dead JVMs", std::move(columns),
                   std::move(rows));
}

Value AgeOf(const Run& run) {
  return Value::Integer(
      absl::ToInt64Nanoseconds(std::max(absl::Now() - run.end, absl::ZeroDuration())));
}

Sheet IncidentSheet(const std::vector<DeadRecording>& files) {
  std::vector<std::vector<Value>> rows;
  for (const auto& [run, path, size, kind] : files) {
    if (kind == DeadRecording::Kind::kRun) continue;
    rows.push_back({TextOrMissing(path), TextOrMissing(run.service),
                    Value::Text(kind == DeadRecording::Kind::kCritical ? "critical" : "warning"),
                    AgeOf(run), Value::Unsigned(size)});
  }
  return Sheet::Of("incidents", "Incidents in the Store",
                   {{"path", "File", {Kind::kText}},
                    {"service", "Service", {Kind::kText}},
                    {"severity", "Severity", {Kind::kText}},
                    {"age", "Age", {Kind::kDuration}},
                    {"size", "Size", {Kind::kNumber, Unit::kBytes}}},
                   std::move(rows));
}

Sheet StoredSheet(const std::vector<DeadRecording>& files) {
  std::vector<std::vector<Value>> rows;
  rows.reserve(files.size());
  for (const auto& [run, path, size, kind] : files) {
    if (kind != DeadRecording::Kind::kRun) continue;
    rows.push_back({TextOrMissing(path), TextOrMissing(run.service),
                    Value::Text(std::string(NameOf(run.ending))),
                    Value::Integer(absl::ToInt64Nanoseconds(run.length)), AgeOf(run),
                    Value::Unsigned(size)});
  }
  return Sheet::Of("stored", "Last Minutes in the Store",
                   {{"path", "File", {Kind::kText}},
                    {"service", "Service", {Kind::kText}},
                    {"ending", "Ending", {Kind::kText}},
                    {"ran", "Ran", {Kind::kDuration}},
                    {"age", "Age", {Kind::kDuration}},
                    {"size", "Size", {Kind::kNumber, Unit::kBytes}}},
                   std::move(rows));
}

}  // namespace

StatusOr<JvmListing> ListJvms(std::span<const std::string> bases, const Request& request,
                              absl::Duration patience) {
  for (const std::string& base : bases) RETURN_IF_ERROR(ListDirectory(base).status());
  ASSIGN_OR_RETURN(const Checker checker,
                   Checker::Make({.request = {.view_file = request.view_file},
                                  .contact = Preparation::Contact::kNone,
                                  .patience = patience}));
  const RunningJvms running = RunningJvms::Find(checker);
  JvmListing listing{.notes = running.notes()};
  const std::vector<std::string> places =
      PlacesToSearch(running.jvms, {bases.begin(), bases.end()});
  const std::vector<DeadRecording> stored = FindAllStoredFiles(places);
  const Sheet sheets[] = {running.ToSheet(),
                          LeftSheet(FindLeftRepositories(running.jvms, places), listing.notes),
                          StoredSheet(stored), IncidentSheet(stored)};
  const Budget unlimited;
  Output output{unlimited, listing.text};
  if (request.format != Format::kText) {
    RETURN_IF_ERROR(Render({sheets, true, listing.notes, std::nullopt, absl::LocalTimeZone()},
                           request, output));
    return listing;
  }
  listing.text = "No JVM is running.\n";
  if (!running.jvms.empty()) {
    ASSIGN_OR_RETURN(const std::vector<std::string> lines, running.Lines(request.terminal_width));
    listing.text = absl::StrJoin(lines, "\n") + "\n";
  }
  for (const Sheet& sheet : std::span(sheets).subspan(1)) {
    if (!sheet.empty()) RETURN_IF_ERROR(RenderTextTable(sheet, {.uncut = true}, output));
  }
  return listing;
}

}  // namespace jfrview
