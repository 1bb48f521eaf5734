#include "sources/zip_archive.h"

#include <array>
#include <vector>

#include <absl/cleanup/cleanup.h>
#include <minizip/unzip.h>

namespace jfrview {
namespace {

constexpr int kMaxZipEntries = 10'000;

StatusOr<Spooled> UnpackEntry(unzFile zip, const unz_file_info64& info, Expansion& expansion,
                              const Budget& budget) {
  if ((info.flag & 1) != 0) return DataError("it is encrypted");
  if (unzOpenCurrentFile(zip) != UNZ_OK)
    return DataError("it is damaged, or packed by another method than deflate");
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
  return Spooled{
      spool.file(),
      whole ? "" : fmt::format("its zip data is damaged at or before byte {} of the entry", size)};
}

}  // namespace

Status ForEachZipEntry(
    const File& archive, Expansion& expansion, const Budget& budget,
    absl::FunctionRef<Status(const std::string& name, StatusOr<Spooled> entry)> visit) {
  unzFile zip = unzOpen64(fmt::format("/proc/self/fd/{}", archive.fd()).c_str());
  if (zip == nullptr)
    return DataError("it is a zip archive that is cut short or damaged. 'zip -FF' may repair it");
  const absl::Cleanup close = [zip] { unzClose(zip); };
  int entries = 0;
  int result = unzGoToFirstFile(zip);
  for (; result == UNZ_OK; result = unzGoToNextFile(zip)) {
    if (++entries > kMaxZipEntries)
      return DataError("it has more than {} entries, which is the limit", kMaxZipEntries);
    unz_file_info64 info{};
    std::array<char, 1024> name{};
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
