#include "tool/export/jvm_ledger.h"

#include <xxhash.h>

#include <cstring>

#include <absl/strings/str_split.h>

#include "base/file.h"
#include "base/output_file.h"
#include "tool/export/parquet_file.h"

namespace jfrview {
namespace {

struct ExportedSpan {
  // When the chunk's clock stood at zero. Cutting a chunk keeps that, but for rounding.
  int64_t origin;
  int64_t has_thread_samples;
  int64_t start;
  int64_t end;

  bool IsOnClockOf(const ExportedSpan& other) const {
    const int64_t apart = SaturatingSubtract(origin, other.origin);
    return has_thread_samples == other.has_thread_samples && apart >= -2 && apart <= 2;
  }
};

StatusOr<std::string> ReadLedgerFile(const std::string& path) {
  StatusOr<std::string> bytes = ReadWholeFile(path, UINT32_MAX);
  return absl::IsNotFound(bytes.status()) ? "" : bytes;
}

Status ReplaceLedgerFile(const std::string& path, std::string_view bytes) {
  RETURN_IF_ERROR(MakeFolder(DirectoryOf(path)));
  ASSIGN_OR_RETURN(OutputFile file, OutputFile::CreateReplacement(path, FileAccess::kByUmask));
  RETURN_IF_ERROR(file.Expect(bytes.size()));
  RETURN_IF_ERROR(file.Write(bytes));
  return file.Commit();
}

}  // namespace

JvmLedger::JvmLedger(std::string_view folder, const JvmIdentity& jvm)
    : path_(fmt::format("{}/_jvms/{:016x}", folder, XXH64(jvm.run.data(), jvm.run.size(), 0))) {}

Status JvmLedger::Reconcile(JvmIdentity& jvm) const {
  if (jvm.run.empty()) return OkStatus();
  const std::string path = path_ + ".labels";
  ASSIGN_OR_RETURN(const std::string stored, ReadLedgerFile(path));
  const std::pair<std::string, std::string> labels = absl::StrSplit(stored, '\0');
  if (!labels.first.empty() && jvm.is_service_inferred) jvm.service = labels.first;
  if (jvm.host.empty()) jvm.host = labels.second;
  const std::string now = jvm.service + '\0' + jvm.host;
  return now == stored ? OkStatus() : ReplaceLedgerFile(path, now);
}

Status JvmLedger::Enter(const ChunkHeader& chunk) const {
  const ExportedSpan added{chunk.TicksToTime(0), chunk.has_thread_samples(), chunk.start,
                           chunk.end};
  const std::string path = path_ + ".chunks";
  ASSIGN_OR_RETURN(std::string bytes, ReadLedgerFile(path));
  for (size_t at = 0; at + sizeof added <= bytes.size(); at += sizeof added) {
    ExportedSpan known{};
    std::memcpy(&known, &bytes[at], sizeof known);
    if (!known.IsOnClockOf(added)) continue;
    if (known.start == added.start && known.end >= added.end) return OkStatus();
    if (known.start != added.start && known.start < added.end && added.start < known.end) {
      return absl::OutOfRangeError(
          "another part of this chunk is in the tables, and its events would be doubled. Export "
          "a recording that was cut by scrub to a directory of its own");
    }
  }
  return ReplaceLedgerFile(path, bytes.append(reinterpret_cast<const char*>(&added), sizeof added));
}

}  // namespace jfrview
