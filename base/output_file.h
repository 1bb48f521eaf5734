// Writing files.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/status.h"
#include "base/unique_fd.h"

namespace jfrview {

// Cancelled if `fd` is a pipe that nobody reads any more. Another failure gives only the cause.
Status WriteAll(int fd, std::string_view bytes);

// Fails if `bytes` more would leave the file system of `fd` nearly full. A JVM that records to it
// would abort.
Status CheckDiskRoom(int fd, uint64_t bytes);

// A file with no name, in TMPDIR or else in /var/tmp or /tmp. It is gone once it is closed.
StatusOr<UniqueFd> CreateScratchFile();

// Who may read a new file. One that can hold secrets is for its owner, from its first byte.
enum class FileAccess : uint8_t { kOwner, kByUmask };

// A new file that appears whole, at Commit, or not at all. It never replaces another.
class OutputFile {
 public:
  // `size` is what will be written, as far as that is known.
  static StatusOr<OutputFile> Create(const std::string& path, uint64_t size,
                                     FileAccess access = FileAccess::kOwner);

  OutputFile(OutputFile&& other) noexcept;
  ~OutputFile();

  // Fails if `size` more bytes would leave the disk nearly full.
  Status Expect(uint64_t size) const;
  Status Write(std::string_view bytes);
  Status Commit();

 private:
  explicit OutputFile(std::string path) : path_(std::move(path)) {}
  Status Failure(std::string_view cause) const;

  std::string path_;
  UniqueFd fd_;
  // Only on file systems that have no files without a name.
  std::string scratch_path_;
};

}  // namespace jfrview
