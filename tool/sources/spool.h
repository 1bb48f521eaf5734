// A recording is read more than once and out of order, so packed and piped data is first written
// out plain, to a temporary file.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/budget.h"
#include "base/file.h"

namespace jfrview {

inline constexpr std::string_view kZipMagic = "PK\x03\x04";

// How much of one input has been read and written, over all its entries and layers of packing.
struct Expansion {
  uint64_t read = 0;
  uint64_t written = 0;
};

class Spool {
 public:
  // Borrows `expansion`, in which the caller counts what it reads.
  static StatusOr<Spool> Create(Expansion& expansion);

  // Fails if the data is evidently no recording, expands past all reason, or would fill the disk.
  Status Add(std::string_view bytes);

  std::shared_ptr<const File> file() const { return file_; }
  uint64_t size() const { return size_; }

 private:
  Spool(UniqueFd fd, Expansion& expansion)
      : file_(std::make_shared<File>(std::move(fd))), expansion_(&expansion) {}

  std::shared_ptr<const File> file_;
  Expansion* expansion_;
  uint64_t size_ = 0;
  bool plausible_ = false;
};

struct Spooled {
  struct Range {
    uint64_t from = 0;
    uint64_t to = UINT64_MAX;
  };

  bool IsSuspect(uint64_t from, uint64_t to) const;

  std::shared_ptr<const File> file;
  // The first reason why something is missing or wrong; empty if all is there.
  std::string damage;
  // The bytes of `file` that may be wrong. Those before a mere cut are right.
  std::vector<Range> suspect;
};

// Reads `fd` to its end, and unpacks any gzip, LZ4 and zstd frames that it starts with, also after
// a damaged one. `size` is 0 if it is unknown. `counts_as_read` unless `fd` was itself unpacked
// from the input. A failure gives only the cause.
StatusOr<Spooled> SpoolStream(int fd, uint64_t size, Expansion& expansion, bool counts_as_read,
                              const Budget& budget);

}  // namespace jfrview
