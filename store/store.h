// Writing to the store, where incidents, history and the last minutes of JVMs stay. Many JVMs may
// use one at a time.
#pragma once

#include <span>
#include <string>

#include "parser/recording/recording.h"
#include "store/private_directory.h"
#include "store/store_budget.h"

namespace jfrview {

// It makes no folder before it has something to put there.
class ServiceStore {
 public:
  struct Options {
    // Empty for the default one, in `temporary`.
    std::string root;
    std::string temporary;
    // For each service.
    uint64_t budget = UINT64_MAX;
    // What must stay free on the disk.
    uint64_t spare_room = 0;
    absl::Duration history = kRetentionPeriod;
  };

  explicit ServiceStore(Options options) : options_(std::move(options)) {}

  // Fails if it is plain already that nothing could be saved for `service`.
  Status Check(const std::string& service) const;

  // Saves the last minutes of `chunks`, which are oldest first, unless all that fits into the
  // budget is worth more. The file appears whole or not at all.
  Status Save(const Run& run, std::span<const ChunkLocation> chunks,
              std::span<const ChunkLocation> samples = {}) const;

  // An incident or a file of history, in place of any with the same time and pid. `file` needs no
  // path or size. It appears whole or not at all.
  Status SaveDated(DeadRecording file, std::span<const ChunkLocation> chunks,
                   std::string_view summary) const;
  // `summary` has the size of the one in the file.
  Status UpdateIncident(const Run& run, std::string_view summary) const;

  // Empty if there is no store yet.
  std::string FolderOf(const std::string& service) const;
  uint64_t BudgetOfService() const;

  // Says that `service` is in use, and deletes what is beyond the budgets or abandoned.
  void Prune(const std::string& service) const;

 private:
  struct Folders {
    UniqueFd root;
    OwnDirectory service;
  };

  bool is_default() const { return options_.root.empty(); }
  StatusOr<Folders> MakeFolders(const std::string& service) const;
  StatusOr<UniqueFd> OpenRoot(bool create) const;
  std::vector<DeadRecording> Excess(const std::string& root, const std::string& service,
                                    std::span<const DeadRecording> coming) const;

  Options options_;
};

}  // namespace jfrview
