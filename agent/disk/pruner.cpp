#include "agent/disk/pruner.h"

#include <set>

#include <absl/time/clock.h>

#include "base/lists.h"
#include "store/dead_repositories.h"
#include "store/kept_files.h"

namespace jfrview {

// Its last minutes may still be worth a place in the store. Another service has a store and a
// budget that only its own JVMs know.
void Pruner::Remove(const DeadRecording& dead, bool is_repository) const {
  const UniqueFd lock = is_repository ? TakeDeadRepository(dead.path) : TakeAbandoned(dead.path);
  if (!lock) return;
  if (store_ != nullptr && dead.run.is_worth_storing() && dead.run.service == service_) {
    Recording samples;
    Recording recording = (is_repository ? OpenRepository({&dead.path, 1}, Budget(), &samples)
                                         : FindChunks(dead.path))
                              .value_or(Recording());
    MoveSamples(recording, samples);
    store_->Save(dead.run, recording.chunks, samples.chunks).IgnoreError();
  }
  if (is_repository) {
    RemoveRepository(dead.path);
  } else {
    unlink(dead.path.c_str());
  }
}

// Of the other services, only what is old goes: its service may be gone, or have another name now.
void Pruner::RemoveExcess(const std::vector<DeadRecording>& all, size_t old_spared,
                          bool are_repositories) const {
  std::vector<DeadRecording> own;
  std::vector<DeadRecording> others;
  for (const DeadRecording& one : all) (one.run.service == service_ ? own : others).push_back(one);
  std::vector<DeadRecording> excess = BeyondCount(std::move(own), options_.retained, absl::Now());
  AddAll(excess, Expired(std::move(others), old_spared, absl::Now()));
  for (const DeadRecording& one : excess) Remove(one, are_repositories);
}

void Pruner::PruneKeptFiles() const {
  if (!options_.keep.empty())
    RemoveExcess(FindKeptFiles(options_.keep, service_), options_.retained, false);
}

void Pruner::PruneRepositories(const std::string& base) const {
  const bool is_temporary = IsSameFile(base, temporary_);
  RemoveExcess(FindDeadRepositories(base), is_temporary ? 0 : options_.retained, true);
  if (!is_temporary) return;
  // All services share a budget there, but each keeps its best.
  std::vector<DeadRecording> all = FindDeadRepositories(base);
  SortByWorth(all, absl::Now());
  std::set<std::string> services;
  std::vector<DeadRecording> lesser;
  for (DeadRecording& one : all) {
    if (!services.insert(one.run.service).second) lesser.push_back(std::move(one));
  }
  for (const DeadRecording& one :
       BeyondSize(std::move(lesser), SharedBudgetOf(base), absl::Now())) {
    if (one.run.service == service_) Remove(one, true);
  }
}

}  // namespace jfrview
