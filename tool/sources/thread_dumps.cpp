#include "tool/sources/thread_dumps.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "base/lists.h"
#include "base/text.h"
#include "base/units.h"
#include "query/threads/thread_dump.h"
#include "tool/sources/json_dump.h"
#include "writer/common_types.h"
#include "writer/in_memory.h"

namespace jfrview {
namespace {

constexpr uint64_t kLargestDumpFile = 256 << 20;
constexpr std::string_view kDumpTitle = "Full thread dump ";

StatusOr<std::string> ReadText(const File& file, uint64_t most) {
  std::string bytes(std::min(file.CurrentSize(), most), '\0');
  RETURN_IF_ERROR(file.ReadAt(0, AsWritableBytes(bytes)));
  // PowerShell's > writes UTF-16.
  if (bytes.starts_with("\xFF\xFE")) {
    Utf8Builder text;
    for (size_t i = 2; i + 1 < bytes.size(); i += 2)
      text.Add(static_cast<uint8_t>(bytes[i]) | static_cast<uint8_t>(bytes[i + 1]) << 8);
    bytes = std::move(text).Finish();
  }
  return absl::StrReplaceAll(RepairUtf8(absl::StripPrefix(bytes, "\xEF\xBB\xBF")),
                             {{"\r\n", "\n"}, {"\r", "\n"}});
}

bool IsJsonDump(std::string_view text) {
  return absl::StripLeadingAsciiWhitespace(text).starts_with('{') &&
         absl::StrContains(text.substr(0, 100), "\"threadDump\"");
}

bool HasThreads(std::string_view text) {
  if (absl::StrContains(text, kDumpTitle) || IsJsonDump(text)) return true;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    if (IsThreadHeading(absl::StripAsciiWhitespace(line))) return true;
  }
  return false;
}

std::optional<absl::Time> TimeInLine(std::string_view line) {
  absl::Time time;
  const bool is_time =
      !line.empty() && absl::ascii_isdigit(line.front()) &&
      (absl::ParseTime("%Y-%m-%d %H:%M:%S", line, absl::LocalTimeZone(), &time, nullptr) ||
       absl::ParseTime(absl::RFC3339_full, line, &time, nullptr));
  return is_time ? std::optional(time) : std::nullopt;
}

int PidInLine(std::string_view line) {
  int pid = 0;
  return absl::SimpleAtoi(absl::StripSuffix(absl::StripAsciiWhitespace(line), ":"), &pid) ? pid : 0;
}

// Where each dump starts, with the pid and the time that can come before its title.
std::vector<size_t> StartsOfDumps(std::string_view text) {
  const auto start_of_line = [&](size_t at) { return at == 0 ? 0 : text.rfind('\n', at - 1) + 1; };
  std::vector<size_t> starts;
  for (size_t title = text.find(kDumpTitle); title != std::string_view::npos;
       title = text.find(kDumpTitle, text.find('\n', title))) {
    size_t start = start_of_line(title);
    const auto line_before = [&] {
      return text.substr(start_of_line(start - 1), start - 1 - start_of_line(start - 1));
    };
    if (start > 0 && TimeInLine(line_before())) start = start_of_line(start - 1);
    if (start > 0 && PidInLine(line_before()) != 0) start = start_of_line(start - 1);
    starts.push_back(start);
  }
  return starts.empty() ? std::vector<size_t>{0} : starts;
}

// A dump in a log is followed by whatever the application has printed.
std::string_view WithoutTrailingText(std::string_view dump) {
  size_t last = dump.find("\nJNI global ref");
  if (last == std::string_view::npos) return dump;
  if (absl::StrContains(dump.substr(last, 200), "Found one Java-level deadlock"))
    last = std::min(dump.find(" deadlock.", last), dump.find(" deadlocks.", last));
  return dump.substr(0, last == std::string_view::npos ? last : dump.find('\n', last + 1));
}

StatusOr<Recording> ChunkOfDumps(std::span<const std::pair<int64_t, std::string>> dumps) {
  // The last one stands for so long.
  constexpr int64_t kLastDump = 1'000'000'000;
  std::vector<TypeDeclaration> types = CommonTypes();
  types.push_back({"jdk.ThreadDump",
                   {{"startTime",
                     "long",
                     false,
                     false,
                     {Marked("Label", "Start Time"), Marked("Timestamp", "TICKS")}},
                    {"result", "java.lang.String", false, false, {Marked("Label", "Thread Dump")}}},
                   "jdk.jfr.Event",
                   false,
                   {Marked("Label", "Thread Dump")}});
  ASSIGN_OR_RETURN(const std::string declarations, EncodeMetadata(types, 0));
  ASSIGN_OR_RETURN(const auto metadata, Metadata::Parse(AsBytes(declarations)));
  ChunkWriter writer(*metadata);
  const int64_t start = dumps.front().first;
  for (const auto& [time, text] : dumps) {
    RETURN_IF_ERROR(writer.AddEvent(
        *metadata->FindType("jdk.ThreadDump"),
        {Content::Members{{"startTime", {SaturatingSubtract(time, start)}}, {"result", {text}}}}));
  }
  return RecordingInMemory(writer,
                           {.start = start,
                            .end = SaturatingAdd(dumps.back().first, kLastDump),
                            .metadata = declarations},
                           "the thread dumps");
}

}  // namespace

Status ThreadDumps::AddDump(std::string_view text, size_t line, absl::Time fallback,
                            const std::string& name) {
  const StatusOr<ThreadDump> parsed = ParseThreadDump(text, line);
  if (!parsed.ok())
    return DataError("cannot read the thread dump in {}: {}", name, parsed.status().message());
  if (parsed->is_cut) {
    notes_.push_back(
        {NoteCode::kDamaged,
         fmt::format("The thread dump at line {} of {} lacks its end, so threads may be missing.",
                     line, name)});
  }
  const std::pair<std::string_view, std::string_view> first = absl::StrSplit(text, '\n');
  const int pid = PidInLine(first.first);
  dumps_.push_back({pid, TimeInLine(pid != 0 ? first.second : first.first).value_or(fallback),
                    std::string(WithoutTrailingText(text))});
  return OkStatus();
}

StatusOr<bool> ThreadDumps::Add(const File& file, const std::string& name) {
  ASSIGN_OR_RETURN(std::string text, ReadText(file, kLargestDumpFile));
  if (!HasThreads(text)) return false;
  if (file.CurrentSize() > kLargestDumpFile)
    return DataError("cannot read {}: a file of thread dumps can have at most {}", name,
                     FormatBytes(kLargestDumpFile));
  if (IsJsonDump(text)) {
    StatusOr<std::string> plain = PlainFormOfJsonDump(text);
    if (!plain.ok())
      return DataError("cannot read the thread dump in {}: {}", name, plain.status().message());
    text = *std::move(plain);
  }
  const std::vector<size_t> starts = StartsOfDumps(text);
  const size_t before = dumps_.size();
  size_t line = 1;
  for (size_t i = 0; i < starts.size(); ++i) {
    const std::string_view skipped = std::string_view(text).substr(
        i == 0 ? 0 : starts[i - 1], starts[i] - (i == 0 ? 0 : starts[i - 1]));
    line += std::ranges::count(skipped, '\n');
    const size_t end = i + 1 < starts.size() ? starts[i + 1] : text.size();
    if (Status added = AddDump(std::string_view(text).substr(starts[i], end - starts[i]), line,
                               absl::FromUnixNanos(file.LastModified()), name);
        !added.ok()) {
      dumps_.resize(before);
      return added;
    }
  }
  return true;
}

StatusOr<Recording> ThreadDumps::ToRecording() && {
  Recording all{.notes = std::move(notes_)};
  // jstack does not print the pid, so its dumps go with those of a single JVM that has one.
  const auto known = std::ranges::find_if(dumps_, [](const Dump& one) { return one.pid != 0; });
  if (const int pid = known != dumps_.end() ? known->pid : 0; std::ranges::all_of(
          dumps_, [&](const Dump& one) { return one.pid == 0 || one.pid == pid; })) {
    for (Dump& one : dumps_) one.pid = pid;
  }
  StableSortBy(dumps_, [](const Dump& one) { return std::pair(one.pid, one.time); });
  // The same file can be named twice.
  dumps_.erase(std::ranges::unique(dumps_, {}, &Dump::text).begin(), dumps_.end());
  std::vector<std::pair<int64_t, std::string>> series;
  for (size_t i = 0; i < dumps_.size(); ++i) {
    // Their times are in whole seconds. Two chunks with one start would count as copies.
    const int64_t earliest =
        series.empty() ? INT64_MIN : SaturatingAdd(series.back().first, 1'000'000);
    series.emplace_back(
        std::max(SaturatingAdd(absl::ToUnixNanos(dumps_[i].time), std::ssize(all.chunks)),
                 earliest),
        std::move(dumps_[i].text));
    if (i + 1 < dumps_.size() && dumps_[i + 1].pid == dumps_[i].pid) continue;
    ASSIGN_OR_RETURN(Recording one, ChunkOfDumps(std::exchange(series, {})));
    one.chunks.front().process.pid = dumps_[i].pid;
    Append(std::move(one), all);
  }
  return all;
}

bool StartsAsThreadDump(const std::string& path) {
  const StatusOr<File> file = File::Open(path);
  return file.ok() && HasThreads(ReadText(*file, 4096).value_or(""));
}

}  // namespace jfrview
