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

// A new file that appears whole, at Commit, or not at all.
class OutputFile {
 public:
  // It never replaces another. `size` is what will be written, as far as that is known.
  static StatusOr<OutputFile> Create(const std::string& path, uint64_t size,
                                     FileAccess access = FileAccess::kOwner);

  // It takes the place of any file of that name.
  static StatusOr<OutputFile> CreateReplacement(const std::string& path, FileAccess access);

  OutputFile(OutputFile&& other) noexcept;
  ~OutputFile();

  // Fails if `size` more bytes would leave the disk nearly full.
  Status Expect(uint64_t size) const;
  Status Write(std::string_view bytes);
  Status Commit();

 private:
  explicit OutputFile(std::string path) : path_(std::move(path)) {}
  Status Open(FileAccess access);
  Status Failure(std::string_view cause) const;

  std::string path_;
  UniqueFd fd_;
  bool replaces_ = false;
  // Only where a file without a name could not be made, or given one.
  std::string scratch_path_;
};

}  // namespace jfrview
