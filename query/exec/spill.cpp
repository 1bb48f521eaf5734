#include "query/exec/spill.h"

#include <algorithm>

#include "base/output_file.h"
#include "base/text.h"
#include "query/state/value_codec.h"

namespace jfrview {
namespace {

class MergedRuns final : public RowStream {
 public:
  MergedRuns(std::shared_ptr<const SpillFile> file, std::vector<SpilledRun> runs, RowOrder order,
             size_t columns, uint64_t limit)
      : file_(std::move(file)),
        runs_(std::move(runs)),
        order_(std::move(order)),
        columns_(columns),
        limit_(limit) {}

  Status ForEach(RowVisitor visit) const override {
    std::vector<Cursor> cursors;
    cursors.reserve(runs_.size());
    std::vector<Cursor*> heap;
    heap.reserve(runs_.size());
    for (const SpilledRun& run : runs_)
      heap.push_back(&cursors.emplace_back(&run, run.first.data(), run.first_stamp));
    const auto follows = [&](const Cursor* a, const Cursor* b) {
      return order_.Precedes(b->row, b->stamp, a->row, a->stamp);
    };
    std::ranges::make_heap(heap, follows);
    for (uint64_t left = limit_; left > 0 && !heap.empty();) {
      std::ranges::pop_heap(heap, follows);
      Cursor& cursor = *heap.back();
      if (cursor.next_block == 0) RETURN_IF_ERROR(Advance(cursor));
      // Mostly one run has many rows in turn.
      do {
        RETURN_IF_ERROR(visit({cursor.row, columns_}));
        RETURN_IF_ERROR(Advance(cursor));
      } while (--left > 0 && cursor.row != nullptr &&
               (heap.size() == 1 || follows(heap.front(), &cursor)));
      if (cursor.row != nullptr) {
        std::ranges::push_heap(heap, follows);
      } else {
        heap.pop_back();
      }
    }
    return OkStatus();
  }

  uint64_t weight() const override {
    uint64_t rows = 0;
    uint64_t weight = 0;
    for (const SpilledRun& run : runs_) {
      rows += run.rows;
      weight += run.weight;
    }
    return rows <= limit_ ? weight : weight / rows * limit_;
  }

 private:
  struct Cursor {
    const SpilledRun* run;
    // Null at the end.
    const Value* row;
    RowStamp stamp;
    size_t next_block = 0;
    size_t next_row = 0;
    std::vector<Value> values;
    std::vector<RowStamp> stamps;
  };

  Status Advance(Cursor& cursor) const {
    const SpilledRun& run = *cursor.run;
    if (cursor.next_row == cursor.stamps.size()) {
      if (cursor.next_block == run.blocks.size()) {
        cursor = {};
        return OkStatus();
      }
      RETURN_IF_ERROR(file_->Read(run.blocks[cursor.next_block++], run.first.size(), cursor.values,
                                  cursor.stamps));
      cursor.next_row = 0;
    }
    cursor.row = cursor.values.data() + cursor.next_row * run.first.size();
    cursor.stamp = cursor.stamps[cursor.next_row++];
    cursor.stamp.place += run.base;
    return OkStatus();
  }

  std::shared_ptr<const SpillFile> file_;
  std::vector<SpilledRun> runs_;
  RowOrder order_;
  size_t columns_;
  uint64_t limit_;
};

}  // namespace

bool SpillFile::Open() {
  const MutexLock lock(mutex_);
  if (std::exchange(has_tried_, true)) return file_.has_value();
  if (StatusOr<UniqueFd> fd = CreateScratchFile(); fd.ok()) file_.emplace(*std::move(fd));
  return file_.has_value();
}

StatusOr<SpilledRun> SpillFile::Write(std::span<const Value> values, size_t width,
                                      std::span<const RowStamp> stamps,
                                      std::span<const uint32_t> order) {
  // At worst one block of each run is in memory.
  constexpr size_t kValuesInBlock = 2048;
  constexpr size_t kBytesInBlock = 16 << 10;
  const std::span<const Value> first = values.subspan(order.front() * width, width);
  SpilledRun run{.first = {first.begin(), first.end()},
                 .first_stamp = stamps[order.front()],
                 .rows = order.size()};
  for (size_t next = 0; next < order.size();) {
    ValueWriter out(pool_.get());
    RowStamp before{{0}};
    // The first row does not count, since the others may well share its long texts.
    size_t most = SIZE_MAX;
    for (size_t count = 0; next < order.size() && count < kValuesInBlock && out.size() < most;
         count += width + 1) {
      const RowStamp& stamp = stamps[order[next]];
      // Both wrap around.
      out.Signed(static_cast<int64_t>(static_cast<uint64_t>(stamp.activity.newest) -
                                      before.activity.newest));
      out.Signed(static_cast<int64_t>(stamp.place - before.place));
      before = stamp;
      for (const Value& value : values.subspan(order[next++] * width, width)) {
        out.Write(value);
        run.weight += value.weight();
      }
      most = std::min(most, out.size() + kBytesInBlock);
    }
    const std::string bytes = std::move(out).Take();
    ASSIGN_OR_RETURN(const uint64_t offset, Append(bytes));
    run.blocks.push_back({offset, bytes.size()});
  }
  return run;
}

StatusOr<uint64_t> SpillFile::Append(std::string_view bytes) {
  // Rows share their values, so a small recording can spell out to any size.
  constexpr uint64_t kAlwaysAllowed = 64 << 20;
  constexpr uint64_t kMostTimesData = 50;
  constexpr uint64_t kBytesPerCheck = 1 << 20;
  const MutexLock lock(mutex_);
  if (size_ > kAlwaysAllowed + kMostTimesData * data_size_) {
    return absl::ResourceExhaustedError(
        fmt::format("the answer expands to over {} times the size of its data in a temporary file, "
                    "which is the limit. Ask for fewer rows with the option limit",
                    kMostTimesData));
  }
  Status status;
  if (file_ && (size_ == 0 || size_ % kBytesPerCheck + bytes.size() >= kBytesPerCheck))
    status = CheckDiskRoom(file_->fd(), bytes.size() + kBytesPerCheck);
  if (file_ && status.ok()) status = WriteAll(file_->fd(), bytes);
  if (status.ok()) return std::exchange(size_, size_ + bytes.size());
  return absl::ResourceExhaustedError(
      fmt::format("so many rows are sorted in a temporary file, which cannot be written: {}. Name "
                  "another directory in TMPDIR, or ask for fewer rows with the option limit",
                  status.message()));
}

Status SpillFile::Read(SpilledRun::Block block, size_t width, std::vector<Value>& values,
                       std::vector<RowStamp>& stamps) const {
  std::string bytes(block.size, '\0');
  {
    const MutexLock lock(mutex_);
    if (file_) RETURN_IF_ERROR(file_->ReadAt(block.offset, AsWritableBytes(bytes)));
  }
  values.clear();
  stamps.clear();
  ValueLoader in(bytes, pool_);
  for (RowStamp stamp{{0, 1}}; !in.is_at_end();) {
    stamp.activity.newest =
        static_cast<int64_t>(static_cast<uint64_t>(stamp.activity.newest) + in.Signed());
    stamp.place += in.Signed();
    stamps.push_back(stamp);
    for (size_t i = 0; i < width; ++i) values.push_back(in.Read());
  }
  return in.ok() ? OkStatus() : DataError("the temporary file with the rows is damaged");
}

std::shared_ptr<const RowStream> MergeRuns(std::shared_ptr<const SpillFile> file,
                                           std::vector<SpilledRun> runs, RowOrder order,
                                           size_t columns, uint64_t limit) {
  return std::make_shared<MergedRuns>(std::move(file), std::move(runs), std::move(order), columns,
                                      limit);
}

}  // namespace jfrview
