#include "tool/sources/zip_archive.h"

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include <absl/cleanup/cleanup.h>
#include <minizip/unzip.h>

#include "base/file.h"
#include "base/text.h"
#include "tool/sources/codecs.h"

namespace jfrview {
namespace {

constexpr int kMaxZipEntries = 10'000;
constexpr uint32_t kLongestEntryName = 1023;

Status TooManyEntries() {
  return DataError("it has more than {} entries, which is the limit", kMaxZipEntries);
}

Status UnknownMethod() {
  return DataError("it is damaged, or packed by another method than deflate");
}

Spooled DamagedEntry(const Spool& spool) {
  return {spool.file(),
          fmt::format("its zip data is damaged at or before byte {} of the entry", spool.size()),
          {Spooled::Range()}};
}

StatusOr<Spooled> UnpackEntry(unzFile zip, const unz_file_info64& info, Expansion& expansion,
                              const Budget& budget) {
  if ((info.flag & 1) != 0) return DataError("it is encrypted");
  if (unzOpenCurrentFile(zip) != UNZ_OK) return UnknownMethod();
  ASSIGN_OR_RETURN(Spool spool, Spool::Create(expansion));
  std::vector<char> buffer(256 << 10);
  uint64_t size = 0;
  int count = 0;
  while ((count = unzReadCurrentFile(zip, buffer.data(), buffer.size())) > 0) {
    RETURN_IF_ERROR(spool.Add({buffer.data(), static_cast<size_t>(count)}));
    budget.ReportProgress("Unpacking", size += count, info.uncompressed_size);
  }
  const bool whole =
      unzCloseCurrentFile(zip) == UNZ_OK && count == 0 && size == info.uncompressed_size;
  return whole ? Spooled{spool.file()} : DamagedEntry(spool);
}

// What stands before the data of each entry.
struct LocalHeader {
  static constexpr size_t kSize = 30;

  bool encrypted = false;
  bool deflated = false;
  bool stored = false;
  // The checksum and the sizes follow the data instead.
  bool has_trailer = false;
  uint32_t checksum = 0;
  uint64_t packed_size = 0;
  std::string name;
  uint64_t data_offset = 0;
};

// Fewer at the end of the file, and none if it cannot be read.
std::string BytesAt(const File& file, uint64_t offset, uint64_t count) {
  const uint64_t size = file.CurrentSize();
  std::string bytes(std::min(count, size - std::min(offset, size)), '\0');
  return file.ReadAt(offset, AsWritableBytes(bytes)).ok() ? bytes : "";
}

uint32_t LittleEndianAt(std::string_view bytes, size_t offset, size_t size) {
  uint32_t number = 0;
  while (size-- > 0) number = number << 8 | static_cast<uint8_t>(bytes[offset + size]);
  return number;
}

std::optional<LocalHeader> ReadLocalHeader(const File& archive, uint64_t offset) {
  const std::string bytes = BytesAt(archive, offset, LocalHeader::kSize);
  if (bytes.size() < LocalHeader::kSize || !bytes.starts_with(kZipMagic)) return std::nullopt;
  const uint32_t flags = LittleEndianAt(bytes, 6, 2);
  const uint32_t method = LittleEndianAt(bytes, 8, 2);
  const uint32_t name_size = LittleEndianAt(bytes, 26, 2);
  offset += LocalHeader::kSize;
  return LocalHeader{.encrypted = (flags & 1) != 0,
                     .deflated = method == Z_DEFLATED,
                     .stored = method == 0,
                     .has_trailer = (flags & 8) != 0,
                     .checksum = LittleEndianAt(bytes, 14, 4),
                     .packed_size = LittleEndianAt(bytes, 18, 4),
                     .name = BytesAt(archive, offset, std::min(name_size, kLongestEntryName)),
                     .data_offset = offset + name_size + LittleEndianAt(bytes, 28, 2)};
}

// Moves `offset` to the next entry, or to where there is none if this one is not whole.
StatusOr<Spooled> UnpackUnlistedEntry(const File& archive, const LocalHeader& header,
                                      uint64_t& offset, Expansion& expansion,
                                      const Budget& budget) {
  constexpr uint64_t kReadAtOnce = 32 << 10;
  constexpr size_t kLongestTrailer = 24;
  const uint64_t size = offset = archive.CurrentSize();
  if (header.encrypted) return DataError("it is encrypted");
  if (!header.deflated && !header.stored) return UnknownMethod();
  ASSIGN_OR_RETURN(Spool spool, Spool::Create(expansion));
  const std::unique_ptr<Codec> codec = Codec::ForDeflate();
  // Deflated data shows its own end. Stored data of an unknown size is taken to be all the rest.
  const uint64_t end = header.deflated || (header.has_trailer && header.packed_size == 0)
                           ? UINT64_MAX
                           : header.data_offset + header.packed_size;
  std::vector<char> out(kReadAtOnce * 4);
  uint64_t at = header.data_offset;
  uLong checksum = 0;
  for (bool ended = at == end; !ended;) {
    const std::string in = BytesAt(archive, at, std::min(kReadAtOnce, end - at));
    const Codec::Step step = header.deflated
                                 ? codec->Unpack(in, out)
                                 : Codec::Step{in.size(), in.size(), at + in.size() == end};
    const std::string_view plain(header.deflated ? out.data() : in.data(), step.written);
    RETURN_IF_ERROR(spool.Add(plain));
    if (!plain.empty()) checksum = crc32(checksum, AsBytes(plain).data(), plain.size());
    budget.ReportProgress("Unpacking", at += step.read, size);
    if (step.damage != nullptr) return DamagedEntry(spool);
    ended = step.frame_ended;
    if (!ended && step.read == 0 && step.written == 0)
      return Spooled{spool.file(), fmt::format("its zip data is cut short at byte {}", at)};
  }
  uint32_t expected = header.checksum;
  if (header.has_trailer) {
    const std::string trailer = BytesAt(archive, at, kLongestTrailer + kZipMagic.size());
    const size_t checksum_at = trailer.starts_with("PK\x07\x08") ? 4 : 0;
    if (trailer.size() < checksum_at + 4)
      return Spooled{spool.file(), fmt::format("its zip data is cut short at byte {}", size)};
    expected = LittleEndianAt(trailer, checksum_at, 4);
    at += std::min(trailer.find(kZipMagic), trailer.size());
  }
  offset = at;
  return checksum == expected ? Spooled{spool.file()} : DamagedEntry(spool);
}

// The list of entries is at the end of an archive, and so is the first thing that a cut takes.
Status ForEachUnlistedEntry(const File& archive, Expansion& expansion, const Budget& budget,
                            ZipVisitor visit) {
  uint64_t offset = 0;
  for (int entries = 1; const auto header = ReadLocalHeader(archive, offset); ++entries) {
    if (entries > kMaxZipEntries) return TooManyEntries();
    StatusOr<Spooled> entry = UnpackUnlistedEntry(archive, *header, offset, expansion, budget);
    if (!entry.ok() || entry->file->CurrentSize() != 0)
      RETURN_IF_ERROR(visit(header->name, std::move(entry)));
  }
  return DataError("it is a zip archive that is cut short or damaged, so entries may be missing");
}

}  // namespace

Status ForEachZipEntry(const File& archive, Expansion& expansion, const Budget& budget,
                       ZipVisitor visit) {
  unzFile zip = unzOpen64(PathOfDescriptor(archive.fd()).c_str());
  if (zip == nullptr) return ForEachUnlistedEntry(archive, expansion, budget, visit);
  const absl::Cleanup close = [zip] { unzClose(zip); };
  int entries = 0;
  int result = unzGoToFirstFile(zip);
  for (; result == UNZ_OK; result = unzGoToNextFile(zip)) {
    if (++entries > kMaxZipEntries) return TooManyEntries();
    unz_file_info64 info{};
    std::array<char, kLongestEntryName + 1> name{};
    result =
        unzGetCurrentFileInfo64(zip, &info, name.data(), name.size() - 1, nullptr, 0, nullptr, 0);
    if (result != UNZ_OK) break;
    if (info.uncompressed_size == 0) continue;
    RETURN_IF_ERROR(visit(name.data(), UnpackEntry(zip, info, expansion, budget)));
  }
  return result == UNZ_END_OF_LIST_OF_FILE
             ? OkStatus()
             : DataError("the list of entries in the zip archive is damaged");
}

}  // namespace jfrview
