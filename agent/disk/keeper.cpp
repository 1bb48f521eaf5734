#include "agent/disk/keeper.h"

#include <fcntl.h>

#include <absl/time/clock.h>

#include "agent/disk/disk_room.h"
#include "agent/runtime/health.h"
#include "base/budget.h"
#include "base/lists.h"
#include "parser/recording/window.h"

namespace jfrview {
namespace {

std::optional<ServiceStore> StoreOf(const AgentOptions& options, const std::string& temporary) {
  if (!options.has_store) return std::nullopt;
  // In a read-only container, the repository's is the one place that is known to be writable.
  const bool is_writable = options.repository.empty() || DiskRoomAt(temporary).ok();
  return ServiceStore(
      {options.store, is_writable ? temporary : options.repository,
       options.store_size != 0 ? options.store_size : UINT64_MAX, kDiskRoomToStart,
       // Other JVMs of the service may still keep one.
       options.history != absl::ZeroDuration() ? options.history : kRetentionPeriod});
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
      service_(std::move(service)),
      started_(Uptime() - age),
      store_(StoreOf(options, temporary)),
      pruner_(options, service_, temporary, store_ ? &*store_ : nullptr),
      owner_{service_, absl::Now() - age, ReadLink("/proc/self/cwd")} {}

void Keeper::Claim(const std::string& directory) {
  AddIfNew(disposable_, directory);
  claims_.insert_or_assign(directory, ClaimRepository(directory, owner_));
}

StatusOr<bool> Keeper::MakeRepository(const std::string& path) {
  const MutexLock lock(mutex_);
  if (has_exited_) return absl::CancelledError("the JVM is shutting down");
  // Its name is easy to guess, and JFR would write into whatever has it.
  Status found = OwnDirectory::Open(path).status();
  if (!found.ok() && !absl::IsNotFound(found)) return found;
  // The heap may be full before the first look at the recorder.
  has_repository_ = own_runs_ = true;
  AddIfNew(directories_, path);
  if (found.ok()) {
    sample_directory_ = path;
    return false;
  }
  RETURN_IF_ERROR(MakePrivateDirectories(DirectoryOf(path)));
  RETURN_IF_ERROR(OwnDirectory::Make(path).status());
  own_base_ = DirectoryOf(path);
  Claim(path);
  sample_directory_ = path;
  return true;
}

std::string Keeper::KeptPath() {
  MutexLock lock(mutex_);
  if (options_.keep.empty() || has_exited_) return "";
  if (kept_.lock && !kept_.has_data() && OwnFile(kept_.path)) return kept_.path;
  StatusOr<KeptFile> kept = ClaimKeptFile(options_.keep, service_);
  const Status claimed = kept.status();
  kept_ = std::move(kept).value_or(KeptFile());
  if (claimed.ok()) return kept_.path;
  // The log can block on a full pipe, and the disk guard needs this lock.
  lock.Unlock();
  ReportProblem(Concern::kKeep, fmt::format("the option keep is ignored: {}", claimed.message()));
  return "";
}

bool Keeper::KeptFileHasData() {
  const MutexLock lock(mutex_);
  return kept_.has_data();
}

void Keeper::Update(const RecorderState& recorder) {
  const MutexLock lock(mutex_);
  if (has_exited_) return;
  own_runs_ = recorder.own_runs;
  for (const std::string& directory : recorder.directories) AddIfNew(directories_, directory);
  if (!own_runs_) sample_directory_.clear();
  if (own_runs_ && !recorder.directories.empty()) sample_directory_ = recorder.directories.front();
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
  const MutexLock lock(mutex_);
  if (!own_base_.empty()) MakeRepositoryPrivate(directory);
}

std::string Keeper::SampleDirectory() {
  const MutexLock lock(mutex_);
  return sample_directory_;
}

StatusOr<UniqueFd> Keeper::CreateSampleFile(const std::string& path) {
  const MutexLock lock(mutex_);
  if (has_exited_) return absl::CancelledError("the JVM is shutting down");
  UniqueFd file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file) return DataError("cannot create a file in the repository: {}", LastSystemError());
  return file;
}

void Keeper::Prune() {
  MutexLock lock(mutex_);
  const std::string base = own_base_;
  // The rest changes nothing of this object, and the exit need not wait for it.
  lock.Unlock();
  Status usable = store_ ? store_->Check(service_) : OkStatus();
  if (usable.ok() && !options_.store.empty()) usable = DiskRoomAt(options_.store).status();
  if (usable.ok()) {
    ClearProblem(Concern::kStore);
  } else {
    ReportProblem(Concern::kStore, fmt::format("the store is unavailable: {}", usable.message()));
  }
  pruner_.PruneKeptFiles();
  if (!base.empty()) pruner_.PruneRepositories(base);
  if (store_) store_->Prune(service_);
}

void Keeper::FinishAtExit(int exit_status, bool hooks_ran) {
  const MutexLock lock(mutex_);
  has_exited_ = true;
  const Run run{service_, getpid(), absl::Now(), Uptime() - started_, EndingOf(exit_status)};
  Recording samples;
  const std::vector<ChunkLocation> chunks =
      OpenRepository(directories_, Budget(), &samples).value_or(Recording()).chunks;
  if (own_runs_ && kept_.has_data()) MarkEnding(kept_, run.ending);
  const bool is_kept = Covers(FindChunks(kept_.path).value_or(Recording()).chunks, chunks);
  if (own_runs_ && is_kept) AppendSamples(kept_, samples.chunks);
  // After a halt that is no success, the whole repository stays, as after a crash.
  bool stays = !hooks_ran && !claims_.empty() && (run.ending == Ending::kFailed || kept_.lock);
  if (own_runs_ && !is_kept && !stays && store_ && run.is_worth_storing()) {
    // So it does if the store cannot take a failure, since that needs no more room.
    stays = !store_->Save(run, chunks, samples.chunks).ok() && run.ending == Ending::kFailed;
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
  if (std::exchange(kept_, {}).lock) pruner_.PruneKeptFiles();
}

}  // namespace jfrview
