// The recording of a running JVM, read from outside. It needs no agent and sends no signal.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "parser/recording/preparation.h"
#include "parser/recording/repository_search.h"
#include "parser/recording/source.h"
#include "protocol/agent_report.h"
#include "tool/sources/process.h"
#include "tool/sources/repository_source.h"

namespace jfrview {

struct LiveJvm {
  // Fails if the process is no JVM, or cannot be looked into. With `preparation`, an agent in it is
  // asked for fresh data first.
  static StatusOr<LiveJvm> Inspect(const Process& process, std::optional<Preparation> preparation);

  // With `hold`, the files stay readable when the JVM deletes them.
  Repository Read(bool hold) const;

  // As its agent has named it, or else as an agent would.
  std::string Service() const;

  // Whether this JVM's data is older than it gets when the JVM is well and nobody asks.
  bool IsOverdue(const Recording& recording, absl::Time now) const;

  // Fails unless its agent has told of a store.
  Status CheckStore() const;

  // Why there is nothing to read, and what to do about it.
  Status NoData(const Repository& repository) const;

  // `recording` is this JVM's, and has chunks.
  Freshness FreshnessOf(const Recording& recording, absl::Time now) const;

  Process process;
  bool has_agent = false;
  // An agent in it was to give fresh data.
  bool is_refreshed = false;
  // As JDK 8 and 11 do.
  bool shows_only_closed_chunks = false;
  // What the agent has said, if it was asked.
  StatusOr<AgentReport> report = absl::UnknownError("it was not asked");
  // As this process reaches them.
  std::vector<std::string> directories;
  // What it has open, which is nothing unless it records to disk.
  std::vector<OpenChunk> open_chunks;
};

}  // namespace jfrview
