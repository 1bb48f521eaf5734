#include "tool/host/jvm_identity.h"

#include <sys/utsname.h>

#include <set>

#include <absl/strings/str_split.h>

#include "base/text.h"
#include "tool/sources/service_of_command.h"
#include "views/run/make_tables.h"

namespace jfrview {
namespace {

using ValueRows = std::vector<std::vector<Value>>;

// None if the recording lacks what the query names.
StatusOr<ValueRows> RowsOfAll(std::string sql, const Source& source, const Catalog& catalog,
                              Budget& budget) {
  ASSIGN_OR_RETURN(
      const Question question,
      Question::Resolve({.query = std::move(sql), .limit = 0, .max_age = absl::ZeroDuration()},
                        catalog));
  StatusOr<Tables> tables = MakeTables(question, source, {budget});
  if (IsUsageError(tables.status())) return ValueRows();
  RETURN_IF_ERROR(tables.status());
  return std::move(tables->sheets.front().table.rows);
}

std::string NameOfThisHost() {
  utsname names{};
  uname(&names);
  return RepairUtf8(names.nodename);
}

}  // namespace

StatusOr<std::map<int, JvmIdentity>> IdentifyJvms(const Source& source, const Catalog& catalog,
                                                  Budget& budget) {
  std::map<int, JvmIdentity> jvms;
  const auto of_row = [&](const auto& row) -> auto& {
    return jvms[static_cast<int>(row[0].integer())];
  };
  ASSIGN_OR_RETURN(const ValueRows starts,
                   RowsOfAll("SELECT jvm, LAST(javaArguments), LAST(jvmArguments), "
                             "FIRST(jvmStartTime) FROM jdk.JVMInformation GROUP BY 1",
                             source, catalog, budget));
  // Older JDKs have no such field.
  ASSIGN_OR_RETURN(const ValueRows pids,
                   RowsOfAll("SELECT jvm, LAST(pid) FROM jdk.JVMInformation GROUP BY 1", source,
                             catalog, budget));
  for (const std::vector<Value>& row : pids) {
    if (!row[1].is_null()) of_row(row).run = std::to_string(row[1].integer());
  }
  for (const std::vector<Value>& row : starts) {
    const std::vector<std::string> options = absl::StrSplit(row[2].text(), ' ');
    of_row(row).service = ServiceOfCommand(row[1].text(), options);
    of_row(row).run += absl::FormatTime("@%Y-%m-%dT%H:%M:%E3SZ",
                                        absl::FromUnixNanos(row[3].integer()), absl::UTCTimeZone());
  }
  ASSIGN_OR_RETURN(const ValueRows hosts,
                   RowsOfAll("SELECT jvm, LAST(value) FROM jdk.InitialEnvironmentVariable "
                             "WHERE key IN ('HOSTNAME', 'COMPUTERNAME') GROUP BY 1",
                             source, catalog, budget));
  for (const std::vector<Value>& row : hosts) of_row(row).host = row[1].text();
  for (const ChunkLocation& chunk : source.recording.chunks) {
    JvmIdentity& jvm = jvms[chunk.origin.jvm];
    if (!chunk.process.service.empty()) {
      jvm.service = RepairUtf8(chunk.process.service);
      jvm.is_service_inferred = false;
    }
    if (source.live_now) jvm.host = NameOfThisHost();
  }
  return jvms;
}

StatusOr<std::string> ServiceOf(const Source& source, const Catalog& catalog, Budget& budget) {
  std::set<std::string> services;
  for (const ChunkLocation& chunk : source.recording.chunks) services.insert(chunk.process.service);
  if (services.erase("") != 0) {
    ASSIGN_OR_RETURN(const auto jvms, IdentifyJvms(source, catalog, budget));
    for (const auto& [number, jvm] : jvms) services.insert(jvm.service);
    services.erase("");
  }
  if (services.size() > 1)
    return DataError("it holds {} services. Name the folder or file of each", services.size());
  return services.empty() ? "" : *services.begin();
}

}  // namespace jfrview
