#include "sources/spool.h"

#include <poll.h>

#include <vector>

#include <absl/strings/match.h>

#include "base/output_file.h"
#include "parser/chunk_header.h"
#include "sources/codecs.h"

namespace jfrview {
namespace {

constexpr size_t kSpoolBlock = 256 << 10;
// Recordings shrink by 3 to 20 times.
constexpr uint64_t kMaxExpansion = 200;
constexpr uint64_t kAlwaysSpooled = 64 << 20;

class StreamReader {
 public:
  explicit StreamReader(int fd) : fd_(fd) {}

  // Has at least a magic's worth of bytes waiting, unless the stream has ended.
  Status Fill() {
    constexpr size_t kLongestMagic = 4;
    while (waiting.size() < kLongestMagic && !ended_) {
      const size_t kept = waiting.size();
      std::copy(waiting.begin(), waiting.end(), buffer_.begin());
      const ssize_t count = read(fd_, buffer_.data() + kept, buffer_.size() - kept);
      if (count < 0 && errno != EINTR && errno != EAGAIN) return DataError("{}", LastSystemError());
      if (pollfd state{fd_, POLLIN, 0}; count < 0) poll(&state, 1, -1);
      ended_ = count == 0;
      waiting = {buffer_.data(), kept + std::max<ssize_t>(count, 0)};
    }
    return OkStatus();
  }

  std::string_view waiting;

 private:
  int fd_;
  bool ended_ = false;
  std::vector<char> buffer_ = std::vector<char>(kSpoolBlock);
};

}  // namespace

StatusOr<Spool> Spool::Create(Expansion& expansion) {
  ASSIGN_OR_RETURN(UniqueFd fd, CreateScratchFile());
  return Spool(std::move(fd), expansion);
}

Status Spool::Add(std::string_view bytes) {
  plausible_ = plausible_ || absl::StrContains(bytes, ChunkHeader::kMagic) ||
               (size_ == 0 && (bytes.starts_with(kZipMagic) || Codec::For(bytes) != nullptr));
  size_ += bytes.size();
  expansion_->written += bytes.size();
  if (size_ > kAlwaysSpooled / 2 && !plausible_) return DataError("it is not a JFR recording");
  if (expansion_->written > kAlwaysSpooled &&
      expansion_->written / kMaxExpansion > expansion_->read) {
    return absl::ResourceExhaustedError(fmt::format(
        "it expands more than {} times, which is the limit. If it is a recording, unpack it first",
        kMaxExpansion));
  }
  Status written = CheckDiskRoom(file_->fd(), bytes.size());
  if (written.ok()) written = WriteAll(file_->fd(), bytes);
  if (written.ok()) return written;
  return absl::ResourceExhaustedError(
      fmt::format("its temporary copy cannot be written: {}. Name another directory in TMPDIR",
                  written.message()));
}

StatusOr<Spooled> SpoolStream(int fd, uint64_t size, Expansion& expansion, bool counts_as_read,
                              const Budget& budget) {
  ASSIGN_OR_RETURN(Spool spool, Spool::Create(expansion));
  StreamReader in(fd);
  std::vector<char> out(kSpoolBlock);
  std::unique_ptr<Codec> codec;
  bool plain = false;
  for (uint64_t offset = 0;;) {
    RETURN_IF_ERROR(in.Fill());
    if (codec == nullptr && in.waiting.empty()) return Spooled{spool.file()};
    if (codec == nullptr && !plain) codec = Codec::For(in.waiting);
    plain = codec == nullptr;
    const Codec::Step step =
        plain ? Codec::Step{in.waiting.size()} : codec->Unpack(in.waiting, out);
    offset += step.read;
    if (counts_as_read) expansion.read += step.read;
    RETURN_IF_ERROR(spool.Add(plain ? in.waiting : std::string_view(out.data(), step.written)));
    in.waiting.remove_prefix(step.read);
    budget.ReportProgress(plain ? "Receiving" : "Unpacking", offset, size);
    if (step.damage != nullptr) {
      return Spooled{spool.file(), fmt::format("its {} data is damaged at or before byte {} ({})",
                                               codec->name(), offset, step.damage)};
    }
    if (step.frame_ended) {
      codec.reset();
    } else if (step.read == 0 && step.written == 0) {
      return Spooled{spool.file(),
                     fmt::format("its {} data is cut short at byte {}", codec->name(), offset)};
    }
  }
}

}  // namespace jfrview
