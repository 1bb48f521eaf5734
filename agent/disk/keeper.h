// What outlives the JVM: its repository, the file of the option `keep`, and its last minutes in the
// store. It never calls into Java, so it also works once the JVM has ended.
#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "agent/disk/pruner.h"
#include "base/mutex.h"
#include "protocol/agent_options.h"
#include "store/dead_repositories.h"
#include "store/kept_files.h"
#include "store/store.h"

namespace jfrview {

// The recorder thread, the disk guard, the sampler and the exit share it.
class Keeper {
 public:
  // Borrows `options`. `temporary` is the JVM's temporary directory, and `age` how long it has run.
  Keeper(const AgentOptions& options, std::string service, const std::string& temporary,
         absl::Duration age);

  const std::string& service() const { return service_; }
  // Null if the options say so.
  const ServiceStore* store() const { return store_ ? &*store_ : nullptr; }

  // Makes the repository, private and marked, unless it is there. Gives whether it has.
  StatusOr<bool> MakeRepository(const std::string& path);

  // An empty file for the recording, if the option asks for one. It is never one that has data.
  std::string KeptPath();
  bool KeptFileHasData();

  struct RecorderState {
    bool own_runs = false;
    bool others_run = false;
    // The current one first.
    std::vector<std::string> directories;
    // Those that JFR has left to the agent to delete. Unset if the user wants all preserved.
    std::optional<std::vector<std::string>> disposable;
  };
  void Update(const RecorderState& recorder);

  // Closes the chunks that JFR has made since the last call to other users.
  void Protect(const std::string& directory);

  // Where thread samples go. Empty unless the agent's recording runs, or waits for room.
  std::string SampleDirectory();
  // A private one. It fails once the JVM has ended, so that none is left behind.
  StatusOr<UniqueFd> CreateSampleFile(const std::string& path);
  // Deletes what dead JVMs have left beyond the limits.
  void Prune();

  // It does not wait for the other calls.
  bool has_repository() const { return has_repository_; }

  // Once the JVM has ended in an orderly way, or was halted: then no `hooks_ran`.
  void FinishAtExit(int exit_status, bool hooks_ran);

 private:
  void Claim(const std::string& directory) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const AgentOptions& options_;
  const std::string service_;
  // By Uptime().
  const absl::Duration started_;
  const std::optional<ServiceStore> store_;
  const Pruner pruner_;

  std::atomic<bool> has_repository_ = false;

  Mutex mutex_;
  RepositoryOwner owner_ ABSL_GUARDED_BY(mutex_);
  bool has_exited_ ABSL_GUARDED_BY(mutex_) = false;
  bool own_runs_ ABSL_GUARDED_BY(mutex_) = false;
  bool others_ran_ ABSL_GUARDED_BY(mutex_) = false;
  bool preserves_ ABSL_GUARDED_BY(mutex_) = false;
  // The agent made the first repository, so no other recording was there before.
  std::string own_base_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, UniqueFd> claims_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::string> directories_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::string> disposable_ ABSL_GUARDED_BY(mutex_);
  std::string sample_directory_ ABSL_GUARDED_BY(mutex_);
  KeptFile kept_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace jfrview
