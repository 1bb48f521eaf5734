#include "parser/recording/scan.h"

#include <algorithm>

#include "base/lists.h"
#include "base/parallel.h"
#include "parser/recording/chunk_copies.h"

namespace jfrview {
namespace {

constexpr size_t kMaxDamageNotes = 10;

}  // namespace

Scan::Scan(const Recording& recording, Window window, Budget& budget, int threads,
           ChunkCache* cache)
    : recording_(recording),
      window_(std::move(window)),
      budget_(budget),
      threads_(threads),
      loader_(recording, budget, cache),
      notes_(recording.notes) {}

Scan::Scan(Scan& main, Window window)
    : recording_(main.recording_),
      window_(std::move(window)),
      budget_(main.budget_),
      threads_(main.threads_),
      loader_(main.loader_) {}

Status Scan::Prepare() {
  std::vector<size_t> wanted = std::exchange(window_.chunks, {});
  const bool empty_window = wanted.empty();
  if (empty_window && !recording_.chunks.empty()) wanted = {recording_.chunks.size() - 1};
  for (const size_t index : wanted) {
    const StatusOr<const Metadata*> metadata = loader_.LoadMetadata(index);
    if (!metadata.ok()) {
      RETURN_IF_ERROR(LeaveOut(index, metadata.status()));
      continue;
    }
    if (!empty_window) window_.chunks.push_back(index);
    AddIfNew(metadata_, *metadata);
  }
  return metadata_.empty() ? failure_ : OkStatus();
}

Status Scan::Run(absl::FunctionRef<StatusOr<Merge>(Chunk&)> decode,
                 const std::function<bool(int64_t time)>& is_enough) {
  const std::vector<size_t>& chunks = window_.chunks;
  std::vector<int64_t> start_from(chunks.size() + 1, INT64_MAX);
  for (size_t i = chunks.size(); i-- > 1;) {
    // An event that ends during a rotation can be stored in the next chunk.
    constexpr int64_t kLongestLag = 2'000'000'000;
    const int64_t start = recording_.chunks[chunks[i]].start();
    const int64_t before = std::min(recording_.chunks[chunks[i - 1]].start(), start);
    start_from[i] =
        std::min(start_from[i + 1], std::max(before, SaturatingSubtract(start, kLongestLag)));
  }
  bool has_enough = false;
  // A thread that ran ahead would hold up the end.
  InOrder order(chunks.size(), (is_enough ? 1 : 2) * static_cast<size_t>(std::max(threads_, 1)));
  const Status status = order.Run(threads_, [&] {
    while (const std::optional<size_t> task = order.Next()) {
      const size_t index = chunks[*task];
      order.Finish(*task, [&, index, done = *task + 1, outcome = Decode(index, decode)]() mutable {
        budget_.ReportProgress("Reading", done, chunks.size());
        RETURN_IF_ERROR(Finish(index, std::move(outcome)));
        has_enough = is_enough && done < chunks.size() && is_enough(start_from[done]);
        return has_enough ? absl::CancelledError() : OkStatus();
      });
    }
  });
  if (!has_enough) RETURN_IF_ERROR(status);
  return any_read_ || chunks.empty() ? OkStatus() : failure_;
}

uint64_t Scan::BytesInWindow() const {
  uint64_t all = 0;
  for (const size_t index : window_.chunks) all += recording_.chunks[index].header.size;
  return all;
}

int Scan::ThreadsFor(const Chunk& chunk) const {
  if (chunk.header().size <= ChunkBytes::kLargestUnsliced) return 1;
  const uint64_t all = BytesInWindow() + 1;
  const uint64_t share = (chunk.header().size * threads_ + all / 2) / all;
  return std::max(static_cast<int>(share), 1);
}

bool Scan::ShowsEventSoon(std::span<const Type* const> types) {
  constexpr uint64_t kLookedAt = 1 << 20;
  if (window_.chunks.empty()) return false;
  const size_t index = window_.chunks.front();
  const ChunkLocation& location = recording_.chunks[index];
  const StatusOr<const Metadata*> metadata = loader_.LoadMetadata(index);
  const StatusOr<std::shared_ptr<const File>> file = location.Open();
  if (!metadata.ok() || !file.ok()) return false;
  ChunkBytes bytes(*file, location.offset, location.header.size, budget_, nullptr);
  ChunkBytes::Stretch stretch;
  uint64_t offset = ChunkHeader::kSize;
  // Checkpoints are passed over unread, so they do not count.
  for (uint64_t read = 0; read < kLookedAt && offset + RecordPrefix::kLongest < bytes.size();) {
    const std::span<const uint8_t> at =
        bytes.Read(stretch, offset, RecordPrefix::kLongest, 32 << 10);
    if (at.size() < RecordPrefix::kLongest) break;
    const RecordPrefix prefix = RecordPrefix::At(at.data());
    if (prefix.size < prefix.length || prefix.size > bytes.size() - offset) break;
    if (prefix.type_id > Record::kCheckpoint && IsIn(types, (*metadata)->FindType(prefix.type_id)))
      return true;
    offset += prefix.size;
    read += std::min<uint64_t>(prefix.size, 1 << 10);
  }
  return false;
}

Scan::Outcome Scan::Decode(size_t index, absl::FunctionRef<StatusOr<Merge>(Chunk&)> decode) {
  const ChunkLocation& first = recording_.chunks[index];
  Outcome outcome = DecodeCopy(index, first, decode);
  const bool sound =
      outcome.merge.ok() && outcome.damage.losses.empty() && outcome.damage.short_events == 0;
  if (sound || first.spares.empty()) return outcome;
  const ChunkLocation best = SoundestCopy(first, budget_);
  if (best.path == first.path) return outcome;
  return DecodeCopy(index, best, decode);
}

Scan::Outcome Scan::DecodeCopy(size_t index, const ChunkLocation& copy,
                               absl::FunctionRef<StatusOr<Merge>(Chunk&)> decode) {
  const StatusOr<std::unique_ptr<Chunk>> chunk = loader_.Open(index, copy);
  if (!chunk.ok()) return {chunk.status(), {}};
  StatusOr<Merge> merge = decode(**chunk);
  if (Status closed = loader_.Close(**chunk); !closed.ok()) merge = std::move(closed);
  if (merge.ok() && (*chunk)->is_overspent()) {
    merge = DataError("its constants expand to over {} times its size, which is the limit",
                      Chunk::kAllowancePerByte);
  }
  return {std::move(merge), std::move((*chunk)->damage())};
}

Status Scan::Finish(size_t index, Outcome outcome) {
  if (!outcome.merge.ok()) return LeaveOut(index, outcome.merge.status());
  any_read_ = true;
  NoteDamage(index, std::move(outcome.damage));
  return (*std::move(outcome.merge))();
}

StatusOr<std::unique_ptr<Chunk>> Scan::Load(size_t index, PageBuffer& buffer) {
  StatusOr<std::unique_ptr<Chunk>> chunk = loader_.Load(index, buffer);
  if (chunk.ok()) return chunk;
  RETURN_IF_ERROR(LeaveOut(index, chunk.status()));
  return nullptr;
}

Status Scan::ForEachWhole(std::string_view step, absl::FunctionRef<Status(Chunk&)> visit) {
  PageBuffer buffer(budget_);
  size_t done = 0;
  for (const size_t index : InStoredOrder(recording_.chunks, window_)) {
    budget_.ReportProgress(step, done++, window_.chunks.size());
    ASSIGN_OR_RETURN(const std::unique_ptr<Chunk> chunk, Load(index, buffer));
    if (chunk == nullptr) continue;
    any_read_ = true;
    RETURN_IF_ERROR(visit(*chunk));
    NoteDamage(index, std::move(chunk->damage()));
  }
  return any_read_ || window_.chunks.empty() ? OkStatus() : failure_;
}

void Scan::NoteDamage(size_t index, Damage damage) {
  if (damage.short_events != 0) {
    damage.losses.push_back(
        fmt::format("events that are too short for their type are left out ({} in total)",
                    damage.short_events));
  }
  if (damage.oversized_events != 0) {
    damage.losses.push_back(
        fmt::format("one event is too large or too deeply nested, so it and the events after it "
                    "are left out ({} in total)",
                    damage.oversized_events));
  }
  for (const std::string& loss : damage.losses) {
    AddNote(fmt::format("In {}, {}.", recording_.chunks[index].Describe(), loss));
  }
  unresolved_constants_ |= damage.unresolved_constants != 0;
}

// A chunk that is loaded twice reports its damage twice.
void Scan::AddNote(std::string message) {
  const auto shown = std::span(notes_).first(std::min(notes_.size(), kMaxDamageNotes));
  Note note{NoteCode::kDamaged, std::move(message)};
  if (!IsIn(shown, note)) notes_.push_back(std::move(note));
}

// Passes on any failure that is not the chunk's own, such as a spent budget.
Status Scan::LeaveOut(size_t index, const Status& cause) {
  const bool deleted = absl::IsNotFound(cause);
  if (!deleted && !IsDataError(cause)) return cause;
  failure_ = DataError("cannot read {}: {}", recording_.chunks[index].Describe(), cause.message());
  AddNote(fmt::format("{} is left out: {}.", recording_.chunks[index].Describe(),
                      deleted ? "it was just deleted" : cause.message()));
  return OkStatus();
}

Notes Scan::notes() const {
  Notes notes = notes_;
  if (notes.size() > kMaxDamageNotes) {
    const size_t more = notes.size() - kMaxDamageNotes;
    notes.resize(kMaxDamageNotes);
    notes.push_back(
        {NoteCode::kDamaged, fmt::format("The data is damaged in {} more places.", more)});
  }
  if (unresolved_constants_) {
    notes.push_back({NoteCode::kUnresolved,
                     "The recording refers to some threads, stack traces or names that it does not "
                     "define. They show as N/A; their events are counted."});
  }
  return notes;
}

}  // namespace jfrview
