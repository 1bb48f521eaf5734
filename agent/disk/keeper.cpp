#include "agent/disk/keeper.h"

#include <set>

#include <absl/time/clock.h>

#include "agent/disk/disk_room.h"
#include "agent/runtime/health.h"
#include "base/budget.h"
#include "base/lists.h"
#include "parser/recording/window.h"

namespace jfrview {
namespace {

// In a read-only container, the repository's is the one place that is known to be writable.
std::string WritableOf(const std::string& temporary, const std::string& repository) {
  return repository.empty() || DiskRoomAt(temporary).ok() ? temporary : repository;
}

std::vector<ChunkLocation> ChunksOfRepositories(std::span<const std::string> directories) {
  return OpenRepository(directories, Budget()).value_or(Recording()).chunks;
}

std::vector<ChunkLocation> ChunksOfFile(const std::string& path) {
  const StatusOr<File> file = File::Open(path);
  if (!file.ok()) return {};
  return FindChunks(*file, path).value_or(Recording()).chunks;
}

// A kept file can be from an earlier dump, or cut short by a full disk.
bool Covers(std::span<const ChunkLocation> kept, std::span<const ChunkLocation> repository) {
  // Other recordings go on for a moment after the agent's has been written.
  constexpr int64_t kSlack = 2'000'000'000;
  return !kept.empty() && !kept.back().cut && EndOfData(kept) + kSlack >= EndOfData(repository);
}

}  // namespace

Keeper::Keeper(const AgentOptions& options, std::string service, const std::string& temporary,
               absl::Duration age)
    : options_(options),
      temporary_(temporary),
      started_(Uptime() - age),
      owner_{std::move(service), absl::Now() - age, ReadLink("/proc/self/cwd")} {
  if (!options.has_store) return;
  store_.emplace(ServiceStore::Options{options.store, WritableOf(temporary, options.repository),
                                       options.store_size != 0 ? options.store_size : UINT64_MAX,
                                       kDiskRoomToStart});
}

void Keeper::Claim(const std::string& directory) {
  AddIfNew(disposable_, directory);
  claims_.insert_or_assign(directory, ClaimRepository(directory, owner_));
}

StatusOr<bool> Keeper::MakeRepository(const std::string& path) {
  const std::lock_guard lock(mutex_);
  if (has_exited_) return absl::CancelledError("the JVM is in its shutdown");
  // The heap may be full before the first look at the recorder.
  has_repository_ = own_runs_ = true;
  AddIfNew(directories_, path);
  if (const Status found = OwnDirectory::Open(path).status(); !absl::IsNotFound(found)) {
    // Its name is easy to guess, and JFR would write into whatever has it.
    RETURN_IF_ERROR(found);
    return false;
  }
  RETURN_IF_ERROR(MakePrivateDirectories(DirectoryOf(path)));
  RETURN_IF_ERROR(OwnDirectory::Make(path).status());
  own_base_ = DirectoryOf(path);
  Claim(path);
  return true;
}

std::string Keeper::KeptPath() {
  const std::lock_guard lock(mutex_);
  if (options_.keep.empty() || has_exited_) return "";
  if (kept_.lock && !kept_.has_data() && OwnFile(kept_.path)) return kept_.path;
  StatusOr<KeptFile> kept = ClaimKeptFile(options_.keep, owner_.service);
  if (!kept.ok()) {
    ReportProblem(Concern::kKeep,
                  fmt::format("the option keep is ignored: {}", kept.status().message()));
  }
  kept_ = std::move(kept).value_or(KeptFile());
  return kept_.path;
}

bool Keeper::KeptFileHasData() {
  const std::lock_guard lock(mutex_);
  return kept_.has_data();
}

void Keeper::Notice(const RecorderState& recorder) {
  const std::lock_guard lock(mutex_);
  if (has_exited_) return;
  own_runs_ = recorder.own_runs;
  for (const std::string& directory : recorder.directories) AddIfNew(directories_, directory);
  preserves_ = !recorder.disposable;
  for (const std::string& directory : recorder.disposable.value_or(std::vector<std::string>())) {
    AddIfNew(disposable_, directory);
    // JFR makes another when a cleaner has removed the first. One that the user has moved it to is
    // not for a later agent to delete.
    if (DirectoryOf(directory) == own_base_) Claim(directory);
  }
  if (preserves_) {
    for (const auto& [directory, claim] : std::exchange(claims_, {})) DropClaim(directory);
  }
  if (recorder.others_run && !std::exchange(others_ran_, true)) {
    owner_.working_directory.clear();
    for (const auto& [directory, claim] : claims_) UpdateClaim(claim, owner_);
  }
}

void Keeper::Protect(const std::string& directory) {
  const std::lock_guard lock(mutex_);
  if (!own_base_.empty()) MakeRepositoryPrivate(directory);
}

// Its last minutes may still be worth a place in the store. Another service has a store and a
// budget that only its own JVMs know.
void Keeper::Retire(const DeadRecording& remains, bool is_repository) const {
  const UniqueFd lock =
      is_repository ? TakeDeadRepository(remains.path) : TakeAbandoned(remains.path);
  if (!lock) return;
  if (store_ && remains.run.is_worth_storing() && remains.run.service == owner_.service) {
    const std::vector<ChunkLocation> chunks =
        is_repository ? ChunksOfRepositories({&remains.path, 1}) : ChunksOfFile(remains.path);
    store_->Save(remains.run, chunks).IgnoreError();
  }
  if (is_repository) {
    RemoveRepository(remains.path);
  } else {
    unlink(remains.path.c_str());
  }
}

// Of the other services, only what is old goes: its service may be gone, or have another name now.
void Keeper::RetireExcess(const std::vector<DeadRecording>& all, size_t old_spared,
                          bool are_repositories) const {
  std::vector<DeadRecording> own;
  std::vector<DeadRecording> others;
  for (const DeadRecording& one : all)
    (one.run.service == owner_.service ? own : others).push_back(one);
  std::vector<DeadRecording> excess = BeyondCount(std::move(own), options_.retained, absl::Now());
  AddAll(excess, Expired(std::move(others), old_spared, absl::Now()));
  for (const DeadRecording& one : excess) Retire(one, are_repositories);
}

void Keeper::PruneKeptFiles() const {
  if (!options_.keep.empty())
    RetireExcess(FindKeptFiles(options_.keep, owner_.service), options_.retained, false);
}

void Keeper::PruneRepositories(const std::string& base) const {
  const bool is_temporary = IsSameFile(base, temporary_);
  RetireExcess(FindDeadRepositories(base), is_temporary ? 0 : options_.retained, true);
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
    if (one.run.service == owner_.service) Retire(one, true);
  }
}

void Keeper::Prune() {
  std::unique_lock lock(mutex_);
  const std::string base = own_base_;
  // The rest changes nothing of this object, and the exit need not wait for it.
  lock.unlock();
  Status usable = store_ ? store_->Check(owner_.service) : OkStatus();
  if (usable.ok() && !options_.store.empty()) usable = DiskRoomAt(options_.store).status();
  if (usable.ok()) {
    ClearProblem(Concern::kStore);
  } else {
    ReportProblem(Concern::kStore, fmt::format("the store is unavailable: {}", usable.message()));
  }
  PruneKeptFiles();
  if (!base.empty()) PruneRepositories(base);
  if (store_) store_->Prune(owner_.service);
}

void Keeper::FinishAtExit(int exit_status, bool hooks_ran) {
  const std::lock_guard lock(mutex_);
  has_exited_ = true;
  const Run run{owner_.service, getpid(), absl::Now(), Uptime() - started_, EndingOf(exit_status)};
  const std::vector<ChunkLocation> chunks = ChunksOfRepositories(directories_);
  if (own_runs_ && kept_.has_data()) MarkEnding(kept_, run.ending);
  const bool is_kept = Covers(ChunksOfFile(kept_.path), chunks);
  // After a halt that is no success, the whole repository stays, as after a crash.
  bool stays = !hooks_ran && !claims_.empty() && (run.ending == Ending::kFailed || kept_.lock);
  if (own_runs_ && !is_kept && !stays && store_ && run.is_worth_storing()) {
    // So it does if the store cannot take a failure, since that needs no more room.
    stays = !store_->Save(run, chunks).ok() && run.ending == Ending::kFailed;
  }
  for (const std::string& directory : preserves_ ? std::vector<std::string>() : disposable_) {
    const bool is_marked = claims_.contains(directory);
    // After a halt, JFR would have left it to the other recordings.
    if ((stays && is_marked) || (!hooks_ran && (others_ran_ || !is_marked))) {
      RemoveEmergencyDump(directory);
    } else {
      RemoveRepository(directory);
    }
  }
  if (std::exchange(kept_, {}).lock) PruneKeptFiles();
}

}  // namespace jfrview
