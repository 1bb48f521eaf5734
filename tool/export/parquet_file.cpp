#include "tool/export/parquet_file.h"

#include <filesystem>

#include <absl/strings/numbers.h>

#include "base/file.h"
#include "base/text.h"

namespace jfrview {
namespace {

constexpr std::string_view kParquetMagic = "PAR1";
// In the footer's keys and values, with a number of fixed width.
constexpr std::string_view kVersionKey = "jfrview.chunkSize";
constexpr size_t kVersionDigits = 20;

// Zero for a file that is absent or not ours. The key is near the end, and two bytes of Thrift
// stand between it and its value.
uint64_t VersionOfFile(const std::string& path) {
  const StatusOr<File> file = File::Open(path);
  std::string end(128, '\0');
  if (!file.ok() || file->CurrentSize() < end.size() ||
      !file->ReadAt(file->CurrentSize() - end.size(), AsWritableBytes(end)).ok())
    return 0;
  const size_t key = end.rfind(kVersionKey, end.size() - kVersionKey.size() - kVersionDigits);
  uint64_t version = 0;
  return key != std::string::npos &&
                 absl::SimpleAtoi(end.substr(key + kVersionKey.size() + 2, kVersionDigits),
                                  &version)
             ? version
             : 0;
}

}  // namespace

Status MakeFolder(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  return error ? DataError("cannot make the directory {}: {}", path, error.message()) : OkStatus();
}

Status ParquetFile::Write(std::string_view bytes) {
  if (!file_) {
    RETURN_IF_ERROR(MakeFolder(DirectoryOf(path_)));
    ASSIGN_OR_RETURN(OutputFile created,
                     OutputFile::CreateReplacement(path_, FileAccess::kByUmask));
    file_.emplace(std::move(created));
  }
  size_ += bytes.size();
  RETURN_IF_ERROR(file_->Expect(bytes.size()));
  return file_->Write(bytes);
}

Status ParquetFile::Flush() {
  if (size_ == 0) RETURN_IF_ERROR(Write(kParquetMagic));
  if (buffered_rows_ == 0) return OkStatus();
  std::vector<ThriftStruct> descriptions;
  std::string bytes;
  uint64_t unpacked_size = 0;
  for (ParquetColumn& column : columns_) {
    ParquetColumn::Pages pages = column.TakePages(size_ + bytes.size());
    bytes += pages.bytes;
    unpacked_size += pages.unpacked_size;
    descriptions.push_back(std::move(pages.description));
  }
  row_groups_.emplace_back()
      .List(1, descriptions)
      .Int64(2, static_cast<int64_t>(unpacked_size))
      .Int64(3, static_cast<int64_t>(buffered_rows_));
  rows_ += std::exchange(buffered_rows_, 0);
  buffered_ = 0;
  return Write(bytes);
}

Status ParquetFile::Finish(uint64_t version) {
  RETURN_IF_ERROR(Flush());
  version_ = version;
  std::vector<ThriftStruct> schema(1);
  schema.front().Text(4, "schema").Int32(5, std::ssize(columns_));
  for (const ParquetColumn& column : columns_) column.AddToSchema(schema);
  ThriftStruct note;
  note.Text(1, kVersionKey).Text(2, fmt::format("{:0{}}", version, kVersionDigits));
  std::string footer = ThriftStruct()
                           .Int32(1, 1)
                           .List(2, schema)
                           .Int64(3, static_cast<int64_t>(rows_))
                           .List(4, row_groups_)
                           .List(5, {&note, 1})
                           .Text(6, "jfrview version " JFRVIEW_VERSION " (build release)")
                           .Encode();
  const auto length = static_cast<uint32_t>(footer.size());
  footer.append(reinterpret_cast<const char*>(&length), sizeof length).append(kParquetMagic);
  return Write(footer);
}

StatusOr<bool> ParquetFile::Publish() {
  if (!file_ || VersionOfFile(path_) > version_) return false;
  RETURN_IF_ERROR(file_->Commit());
  return true;
}

}  // namespace jfrview
