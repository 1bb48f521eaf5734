// What outlives the JVM: its repository, the file of the option `keep`, and its last minutes in the
// store. It never calls into Java, so it also works once the JVM has ended.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "protocol/agent_options.h"
#include "store/dead_repositories.h"
#include "store/kept_files.h"
#include "store/store.h"

namespace jfrview {

// The agent's Java thread and the exit share it.
class Keeper {
 public:
  // Borrows `options`. `temporary` is the JVM's temporary directory, and `age` how long it has run.
  Keeper(const AgentOptions& options, std::string service, const std::string& temporary,
         absl::Duration age);

  const std::string& service() const { return owner_.service; }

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
  void Notice(const RecorderState& recorder);

  // Closes the chunks that JFR has made since the last call to other users.
  void Protect(const std::string& directory);

  // Deletes what dead JVMs have left beyond the limits.
  void Prune();

  // It does not wait for the other calls.
  bool has_repository() const { return has_repository_; }

  // Once the JVM has ended in an orderly way, or was halted: then no `hooks_ran`.
  void FinishAtExit(int exit_status, bool hooks_ran);

 private:
  void Claim(const std::string& directory);
  void Retire(const DeadRecording& remains, bool is_repository) const;
  void RetireExcess(const std::vector<DeadRecording>& all, size_t old_spared,
                    bool are_repositories) const;
  void PruneKeptFiles() const;
  void PruneRepositories(const std::string& base) const;

  const AgentOptions& options_;
  const std::string temporary_;
  // By Uptime().
  const absl::Duration started_;
  std::optional<ServiceStore> store_;

  std::atomic<bool> has_repository_ = false;

  std::mutex mutex_;
  RepositoryOwner owner_;
  bool has_exited_ = false;
  bool own_runs_ = false;
  bool others_ran_ = false;
  bool preserves_ = false;
  // The agent made the first repository, so no other recording was there before.
  std::string own_base_;
  std::map<std::string, UniqueFd> claims_;
  std::vector<std::string> directories_;
  std::vector<std::string> disposable_;
  KeptFile kept_;
};

}  // namespace jfrview
