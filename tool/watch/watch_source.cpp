#include "tool/watch/watch_source.h"

#include <sys/stat.h>

#include <map>

#include <absl/strings/str_cat.h>

#include "base/file.h"
#include "tool/sources/attach_client.h"
#include "tool/sources/open_source.h"
#include "tool/sources/repository_source.h"

namespace jfrview {
namespace {

// A screen that is left open must not use up the agent's budget.
constexpr absl::Duration kPreparationPeriod = absl::Minutes(1);

bool TakeTurn(bool wanted, absl::Duration& last) {
  if (!wanted || Uptime() - last < kPreparationPeriod) return false;
  last = Uptime();
  return true;
}

// Empty for a pipe, which can be read only once.
std::string StampOfFile(const std::string& path) {
  struct stat info{};
  if (stat(path.c_str(), &info) != 0 || !S_ISREG(info.st_mode)) return "";
  return absl::StrCat(info.st_ino, " ", info.st_size, " ", info.st_mtim.tv_sec, " ",
                      info.st_mtim.tv_nsec, ";");
}

// Changes when a file of the source does.
std::string StampOf(const std::string& word) {
  if (word == "-") return "";
  std::string stamp = StampOfFile(word);
  std::vector<std::string> directories = RepositoriesIn(word);
  directories.push_back(word);
  for (const std::string& directory : directories) {
    for (const std::string& name : NamesIn(directory))
      stamp += StampOfFile(absl::StrCat(directory, "/", name));
  }
  return stamp;
}

void HoldFiles(Recording& recording) {
  std::map<std::string, std::shared_ptr<const File>> files;
  for (ChunkLocation& chunk : recording.chunks) {
    if (chunk.held != nullptr) continue;
    std::shared_ptr<const File>& file = files[chunk.path];
    if (file == nullptr) file = chunk.Open().value_or(nullptr);
    chunk.held = file;
  }
}

void NoteFailure(const Status& failure, SourceState& state) {
  state.trouble = fmt::format("Nothing newer can be read: {}", failure.message());
  state.is_held_back = false;
}

}  // namespace

StatusOr<WatchedSource> WatchedSource::Open(const std::string& word, const Budget& budget) {
  WatchedSource watched;
  watched.word_ = word;
  if (const std::optional<pid_t> pid = PidIn(word)) {
    ASSIGN_OR_RETURN(watched.process_, FindJvmProcess(*pid));
    watched.state_.kind = SourceState::Kind::kGrowing;
  } else {
    watched.is_file_ = !ListDirectory(word).ok();
    watched.stamp_ = StampOf(word);
  }
  RETURN_IF_ERROR(watched.Reopen({}, budget));
  return watched;
}

// It sets no mapper, whose handler for SIGBUS would replace the one that restores the terminal.
// And it reads on one thread, so that the other processors are the JVM's.
Status WatchedSource::Reopen(Preparation preparation, const Budget& budget) {
  ASSIGN_OR_RETURN(Source source, OpenSource({&word_, 1}, preparation, budget));
  source.threads = 1;
  HoldFiles(source.recording);
  HoldFiles(source.samples);
  state_.trouble =
      source.stall ? fmt::format("There is no newer data: {}.", source.stall->reason) : "";
  state_.is_held_back = source.stall && source.stall->cause == Stall::Cause::kHeldBack;
  state_.end_of_data = absl::FromUnixNanos(EndOfData(source.recording.chunks));
  source_ = std::move(source);
  return OkStatus();
}

bool WatchedSource::Update(Preparation wanted, const Budget& budget) {
  return process_ ? UpdateJvm(wanted, budget) : UpdateFiles(budget);
}

bool WatchedSource::UpdateJvm(Preparation wanted, const Budget& budget) {
  if (state_.kind == SourceState::Kind::kEnded) return false;
  if (!process_->IsAlive()) {
    state_ = {SourceState::Kind::kEnded, state_.end_of_data,
              "The JVM has ended. This is the last data that was read."};
    source_.live_now.reset();
    source_.stall.reset();
    return true;
  }
  wanted.close_chunk = TakeTurn(wanted.close_chunk, chunk_closed_);
  wanted.emit_old_objects = TakeTurn(wanted.emit_old_objects, old_objects_emitted_);
  wanted.inspect = TakeTurn(wanted.inspect, inspected_);
  wanted.dump_threads = TakeTurn(wanted.dump_threads, threads_dumped_);
  // The screen also shows vital signs, and a dump each second would be too many.
  wanted.only_threads = wanted.only_history = false;
  wanted.needs_all_threads = TakeTurn(wanted.needs_all_threads, threads_dumped_);
  const Status opened = Reopen(wanted, budget);
  if (!opened.ok()) NoteFailure(opened, state_);
  return true;
}

bool WatchedSource::UpdateFiles(const Budget& budget) {
  std::string stamp = StampOf(word_);
  if (stamp == stamp_) return false;
  const absl::Time before = state_.end_of_data;
  const Status opened = Reopen({}, budget);
  if (absl::IsCancelled(opened)) return false;
  stamp_ = std::move(stamp);
  if (!opened.ok()) NoteFailure(opened, state_);
  if (state_.end_of_data > before) state_.kind = SourceState::Kind::kGrowing;
  return true;
}

Notes WatchedSource::NotesOn(Preparation wanted) const {
  if (!wanted.pauses() || !process_ || !HasAgent(*process_)) return {};
  return {{NoteCode::kSeldom, fmt::format("The JVM must pause to write some events of this view, "
                                          "so jfrview requests them only every {}.",
                                          absl::FormatDuration(kPreparationPeriod))}};
}

}  // namespace jfrview
