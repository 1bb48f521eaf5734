#include "writer/chunk_writer.h"

#include "base/saturating.h"
#include "base/text.h"
#include "writer/byte_writer.h"

namespace jfrview {
namespace {

// The JDK reads the size of a record as an int.
constexpr uint64_t kLargestRecord = INT32_MAX - RecordPrefix::kLongest * 2;

// Up to the body of a checkpoint or of metadata. Both begin with a time and a duration.
std::string StartOfRecord(uint64_t type_id, int64_t ticks, std::string_view own_fields,
                          size_t body_size) {
  std::string fields;
  AppendVarint(ticks, fields);
  AppendVarint(0, fields);
  fields += own_fields;
  std::string start;
  AppendRecordPrefix(type_id, fields.size() + body_size, start);
  return start + fields;
}

}  // namespace

std::string HeaderOf(const ChunkFrame& frame, uint64_t checkpoint_at, uint64_t metadata_at,
                     uint64_t size) {
  std::string header(ChunkHeader::kMagic);
  AppendBigEndian(frame.major, 2, header);
  AppendBigEndian(frame.minor, 2, header);
  for (const uint64_t offset : {size, checkpoint_at, metadata_at})
    AppendBigEndian(offset, 8, header);
  for (const int64_t number : {frame.start, SaturatingSubtract(frame.end, frame.start),
                               frame.start_ticks, frame.ticks_per_second})
    AppendBigEndian(number, 8, header);
  AppendBigEndian(frame.is_finished ? 0 : 1, 1, header);
  AppendBigEndian(frame.flags, 3, header);
  return header;
}

void ChunkWriter::AddEvent(const Type& type, std::span<const uint8_t> payload) {
  payload_.clear();
  copier_.Copy(type, ByteReader(payload), payload_);
  AppendRecordPrefix(type.id, payload_.size(), events_);
  events_ += payload_;
}

Status ChunkWriter::AddEvent(const Type& type, const Content& content) {
  std::string payload;
  RETURN_IF_ERROR(encoder_.AppendValue(type, content, payload));
  if (payload.size() > kLargestRecord) return UsageError("the event is over 2 GB, the limit");
  AddEvent(type, AsBytes(payload));
  return OkStatus();
}

Status ChunkWriter::WriteTo(OutputFile& output, const ChunkFrame& frame) {
  return WriteTo(
      frame, [&](uint64_t size) { return output.Expect(size); },
      [&](std::string_view bytes) { return output.Write(bytes); });
}

Status ChunkWriter::WriteTo(const ChunkFrame& frame, absl::FunctionRef<Status(uint64_t)> expect,
                            absl::FunctionRef<Status(std::string_view)> write) {
  const std::string pools = copier_.TakePools();
  // Text would then have been read as null.
  if (source_ != nullptr && source_->is_overspent()) {
    return DataError("the constants of {} expand to over {} times its size, which is the limit",
                     source_->location().Describe(), Chunk::kAllowancePerByte);
  }
  if (pools.size() > kLargestRecord)
    return DataError("the constants of one chunk are over 2 GB, which is the limit");
  const int64_t ticks = frame.end_ticks.value_or(frame.start_ticks);
  // No checkpoint before it, and no flags.
  const std::string checkpoint =
      StartOfRecord(Record::kCheckpoint, ticks, {"\0\0", 2}, pools.size());
  std::string id;
  AppendVarint(frame.metadata_id, id);
  const std::string metadata = StartOfRecord(Record::kMetadata, ticks, id, frame.metadata.size());
  const uint64_t checkpoint_at = ChunkHeader::kSize + events_.size();
  const uint64_t metadata_at = checkpoint_at + checkpoint.size() + pools.size();
  const uint64_t size = metadata_at + metadata.size() + frame.metadata.size();
  const std::string header = HeaderOf(frame, checkpoint_at, metadata_at, size);
  RETURN_IF_ERROR(expect(size));
  for (const std::string_view part : std::initializer_list<std::string_view>{
           header, events_, checkpoint, pools, metadata, frame.metadata})
    RETURN_IF_ERROR(write(part));
  return OkStatus();
}

}  // namespace jfrview
