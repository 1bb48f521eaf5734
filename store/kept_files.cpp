#include "store/kept_files.h"

#include <fcntl.h>

#include <cstdio>
#include <span>

#include <absl/crc/crc32c.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <absl/time/clock.h>

#include "base/file.h"
#include "base/output_file.h"
#include "parser/recording/chunk_copies.h"
#include "parser/recording/recording.h"
#include "store/private_directory.h"

namespace jfrview {
namespace {

constexpr std::string_view kKeptPrefix = "jfrview-";
constexpr std::string_view kKeptSuffix = ".jfr";
constexpr std::string_view kStartFormat = "%Y_%m_%d_%H_%M_%S";
constexpr size_t kMicroDigits = 6;

std::string DigitsOf(const std::string& service) {
  return fmt::format("{:08}", static_cast<uint32_t>(absl::ComputeCrc32c(service)) % 100'000'000);
}

char DigitOf(Ending ending) { return static_cast<char>('0' + static_cast<int>(ending)); }

// Empty if it is another file's.
std::vector<std::string_view> NumbersInKeptName(std::string_view name) {
  if (!absl::ConsumePrefix(&name, kKeptPrefix) || !absl::ConsumeSuffix(&name, kKeptSuffix) ||
      name.find_first_not_of("0123456789_") != std::string_view::npos)
    return {};
  // The count is exact, since `disassemble` names its parts by adding a number.
  std::vector<std::string_view> numbers = absl::StrSplit(name, '_');
  if (numbers.size() != 8 || numbers[7].size() < kMicroDigits) numbers.clear();
  return numbers;
}

}  // namespace

bool IsKeptFileOfFailure(std::string_view name) {
  const std::vector<std::string_view> numbers = NumbersInKeptName(name);
  return !numbers.empty() && numbers[7].size() == kMicroDigits + DigitsOf("").size() + 1 &&
         numbers[7].back() == DigitOf(Ending::kFailed);
}

bool KeptFile::has_data() const {
  struct stat info{};
  return fstat(lock.get(), &info) == 0 && info.st_size != 0;
}

StatusOr<KeptFile> ClaimKeptFile(const std::string& directory, const std::string& service) {
  RETURN_IF_ERROR(MakePrivateDirectories(directory));
  const absl::Time now = absl::Now();
  // That ending stays if somebody stops the recording, and so asks for the file.
  KeptFile kept{fmt::format("{}/{}{}_{}_{:06}{}{}{}", directory, kKeptPrefix,
                            absl::FormatTime(kStartFormat, now, absl::UTCTimeZone()), getpid(),
                            absl::ToUnixMicros(now) % 1'000'000, DigitsOf(service),
                            DigitOf(Ending::kTerminated), kKeptSuffix)};
  kept.lock = CreateLocked(kept.path);
  if (!kept.lock) return DataError("cannot create a file in {}: {}", directory, LastSystemError());
  return kept;
}

void MarkEnding(KeptFile& file, Ending ending) {
  std::string path = file.path;
  path[path.size() - kKeptSuffix.size() - 1] = DigitOf(ending);
  if (std::rename(file.path.c_str(), path.c_str()) == 0) file.path = std::move(path);
}

void AppendSamples(const KeptFile& file, std::span<const ChunkLocation> samples) {
  constexpr uint64_t kMostAppended = 16 << 20;
  while (SizeOfChunks(samples) > kMostAppended) samples = samples.subspan(1);
  const int fd = file.lock.get();
  const off_t size = lseek(fd, 0, SEEK_END);
  Status written = CheckDiskRoom(fd, SizeOfChunks(samples));
  for (const ChunkLocation& chunk : samples) {
    if (written.ok())
      written = CopyChunk(chunk, [&](std::string_view bytes) { return WriteAll(fd, bytes); });
  }
  if (!written.ok() && size > 0) std::ignore = ftruncate(fd, size);
}

std::vector<DeadRecording> FindKeptFiles(const std::string& directory, const std::string& service) {
  const std::string own_digits = DigitsOf(service);
  std::vector<DeadRecording> files;
  for (const std::string& name : NamesIn(directory)) {
    const std::vector<std::string_view> numbers = NumbersInKeptName(name);
    if (numbers.empty()) continue;
    const std::string path = fmt::format("{}/{}", directory, name);
    const std::optional<struct stat> info = OwnFile(path);
    if (!info || !IsAbandoned(path)) continue;
    if (info->st_size == 0) {
      unlink(path.c_str());
      continue;
    }
    std::string_view ending = numbers[7].substr(kMicroDigits);
    Run run{.end = absl::TimeFromTimespec(info->st_mtim)};
    const std::string start_text = absl::StrJoin(std::span(numbers).first(6), "_");
    if (absl::Time start; absl::ConsumePrefix(&ending, own_digits) && ending.size() == 1 &&
                          ending[0] <= DigitOf(Ending::kFailed) &&
                          absl::SimpleAtoi(numbers[6], &run.pid) &&
                          absl::ParseTime(kStartFormat, start_text, &start, nullptr)) {
      run.service = service;
      run.length = run.end - start;
      run.ending = static_cast<Ending>(ending[0] - '0');
    }
    files.push_back({std::move(run), path, static_cast<uint64_t>(info->st_size)});
  }
  return files;
}

}  // namespace jfrview
