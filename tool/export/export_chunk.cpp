#include "tool/export/export_chunk.h"

#include <map>

#include "tool/export/event_table.h"
#include "tool/export/jvm_ledger.h"

namespace jfrview {
namespace {

// For all tables of a chunk together.
constexpr size_t kMostBuffered = 16 << 20;
// A chunk with a damaged clock could otherwise make a file for each event.
constexpr size_t kMostFiles = 20'000;

int64_t DayOf(int64_t nanos) {
  constexpr int64_t kNanosPerDay = 86'400'000'000'000;
  return nanos / kNanosPerDay - (nanos % kNanosPerDay < 0 ? 1 : 0);
}

class ChunkExporter {
 public:
  ChunkExporter(Chunk& chunk, const JvmIdentity& jvm, ExportFolder& folder)
      : chunk_(chunk), jvm_(jvm), folder_(folder), tables_(chunk.metadata().types().size()) {}

  Status Add(const Type& type, const Record& record) {
    std::optional<EventTable>& table = tables_[type.index];
    if (!table) table.emplace(chunk_, type, jvm_);
    if (!table->event().Load(record.payload)) return OkStatus();
    const int64_t day = DayOf(chunk_.TimeInWindow(table->event().EndTime()));
    auto entry = files_.find({type.index, day});
    if (entry == files_.end()) {
      if (files_.size() == kMostFiles) return TooMuchWork();
      std::string path = folder_.PathOfEvents(type.name, day, chunk_.header());
      if (const int earlier = paths_[path]++; earlier != 0)
        path.insert(path.rfind('.'), fmt::format("-{}", earlier));
      entry = files_.try_emplace({type.index, day}, std::move(path), table->columns()).first;
    }
    ParquetFile& file = entry->second;
    buffered_ -= file.buffered();
    table->AddRow(decoder_, stacks_, file);
    buffered_ += file.buffered();
    return buffered_ > kMostBuffered ? FlushLargest() : OkStatus();
  }

  Status Publish(ExportCounts& counts) {
    if (chunk_.is_overspent()) return TooMuchWork();
    return folder_.WhileLocked([&] {
      RETURN_IF_ERROR(JvmLedger(folder_.path(), jvm_).Enter(chunk_.header()));
      ASSIGN_OR_RETURN(const size_t stacks, stacks_.Store());
      counts.stacks += stacks;
      // Each is closed before the next is opened.
      for (; !files_.empty(); files_.erase(files_.begin())) {
        ParquetFile& file = files_.begin()->second;
        RETURN_IF_ERROR(file.Finish(chunk_.header().size));
        ASSIGN_OR_RETURN(const bool is_published, file.Publish());
        ++(is_published ? counts.files : counts.kept_files);
        if (is_published) counts.events += file.rows();
      }
      return OkStatus();
    });
  }

 private:
  Status FlushLargest() {
    if (chunk_.is_overspent()) return TooMuchWork();
    ParquetFile& largest = std::ranges::max_element(files_, {}, [](const auto& one) {
                             return one.second.buffered();
                           })->second;
    buffered_ -= largest.buffered();
    return largest.Flush();
  }

  Chunk& chunk_;
  const JvmIdentity& jvm_;
  ExportFolder& folder_;
  const Decoding decoding_;
  Decoder decoder_{chunk_, decoding_};
  ChunkStacks stacks_{chunk_, decoder_, folder_};
  // By the index of the type; and by that and the day.
  std::vector<std::optional<EventTable>> tables_;
  std::map<std::pair<size_t, int64_t>, ParquetFile> files_;
  // How many files have asked for each. Two types can have one name.
  std::map<std::string, int> paths_;
  size_t buffered_ = 0;
};

}  // namespace

Status ExportChunk(Chunk& chunk, const JvmIdentity& jvm, const EventFilter& filter,
                   const Budget& budget, ExportFolder& folder, ExportCounts& counts) {
  const std::vector<bool> wanted = filter.Select(chunk.metadata());
  ChunkExporter exporter(chunk, jvm, folder);
  Status status;
  RETURN_IF_ERROR(chunk.ForEachRecord(ChunkHeader::kSize, budget, [&](const Record& record) {
    const Type* type = chunk.EventTypeOf(record);
    if (status.ok() && type != nullptr && wanted[type->index]) status = exporter.Add(*type, record);
  }));
  RETURN_IF_ERROR(status);
  return exporter.Publish(counts);
}

}  // namespace jfrview
