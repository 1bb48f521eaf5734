#include "tool/sources/spool.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include <absl/functional/function_ref.h>
#include <absl/strings/match.h>

#include "base/output_file.h"
#include "parser/format/chunk_header.h"
#include "tool/sources/codecs.h"
#include "tool/sources/stream_reader.h"

namespace jfrview {
namespace {

constexpr size_t kSpoolBlock = 256 << 10;
// Recordings shrink by 3 to 20 times.
constexpr uint64_t kMaxExpansion = 200;
constexpr uint64_t kAlwaysSpooled = 64 << 20;

// Each takes a new decoder and a search.
constexpr int kMaxDamagedFrames = 1000;

class FrameUnpacker {
 public:
  // `progress` hears of the step, and of how many bytes have been read, each counted once.
  using Progress = absl::FunctionRef<void(std::string_view step, uint64_t read)>;

  FrameUnpacker(int fd, Spool& spool, Progress progress)
      : in_(fd), spool_(spool), progress_(progress), result_{spool.file()} {}

  StatusOr<Spooled> Run() {
    std::unique_ptr<Codec> codec;
    for (int damaged = 0; damaged < kMaxDamagedFrames;) {
      RETURN_IF_ERROR(in_.Fill());
      if (in_.waiting().empty()) return result_;
      const uint64_t start = in_.offset();
      if (std::unique_ptr<Codec> next = Codec::For(in_.waiting())) {
        codec = std::move(next);
        ASSIGN_OR_RETURN(const bool whole, UnpackFrame(*codec));
        if (whole) continue;
      } else if (codec == nullptr || in_.waiting().starts_with(ChunkHeader::kMagic)) {
        RETURN_IF_ERROR(CopyRest());
        return result_;
      } else {
        NoteDamage(*codec, fmt::format("damaged at byte {} (no frame starts there)", start));
      }
      ASSIGN_OR_RETURN(const bool found, FindFrameAfter(start, codec->magic()));
      if (!found) return result_;
      // What seemed to be the rest of a frame that is cut short was the next one.
      if (cut_frame_) result_.suspect.push_back(*std::exchange(cut_frame_, std::nullopt));
      ++damaged;
    }
    result_.damage += fmt::format(
        ", and is left out from byte {} on, after {} damaged frames, which is the limit",
        in_.offset(), kMaxDamagedFrames);
    return result_;
  }

 private:
  void Pass(size_t count, std::string_view step) {
    in_.Pass(count);
    furthest_ = std::max(furthest_, in_.offset());
    progress_(step, furthest_);
  }

  Status CopyRest() {
    for (std::string_view bytes; !(bytes = in_.waiting()).empty();) {
      Pass(bytes.size(), "Receiving");
      RETURN_IF_ERROR(spool_.Add(bytes));
      RETURN_IF_ERROR(in_.Fill());
    }
    return OkStatus();
  }

  // False if it is damaged or cut short.
  StatusOr<bool> UnpackFrame(Codec& codec) {
    in_.KeepNext(codec.magic());
    const uint64_t from = spool_.size();
    for (;;) {
      RETURN_IF_ERROR(in_.Fill());
      const Codec::Step step = codec.Unpack(in_.waiting(), out_);
      Pass(step.read, "Unpacking");
      RETURN_IF_ERROR(spool_.Add({out_.data(), step.written}));
      if (step.damage != nullptr) {
        NoteDamage(codec,
                   fmt::format("damaged at or before byte {} ({})", in_.offset(), step.damage));
        result_.suspect.push_back({from, spool_.size()});
        return false;
      }
      if (step.frame_ended) return true;
      if (step.read == 0 && step.written == 0) {
        NoteDamage(codec, fmt::format("cut short at byte {}", in_.offset()));
        cut_frame_ = {from, spool_.size()};
        return false;
      }
    }
  }

  // A decoder can run far into the next frame before it finds a fault, so the search goes back to
  // where the damaged one starts. Frames inside frames would make that quadratic without a bound.
  StatusOr<bool> FindFrameAfter(uint64_t start, std::string_view magic) {
    constexpr uint64_t kMostRereadings = 8;
    const uint64_t here = in_.offset();
    reread_ += here - start;
    in_.GoBack(reread_ <= kMostRereadings * furthest_ ? start + 1 : std::max(here, start + 1));
    return in_.PassUpTo(magic);
  }

  void NoteDamage(const Codec& codec, std::string_view what) {
    if (result_.damage.empty())
      result_.damage = fmt::format("its {} data is {}", codec.name(), what);
  }

  StreamReader in_;
  Spool& spool_;
  Progress progress_;
  Spooled result_;
  std::vector<char> out_ = std::vector<char>(kSpoolBlock);
  std::optional<Spooled::Range> cut_frame_;
  uint64_t furthest_ = 0;
  uint64_t reread_ = 0;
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
  const uint64_t read_before = expansion.read;
  const auto progress = [&](std::string_view step, uint64_t read) {
    if (counts_as_read) expansion.read = read_before + read;
    budget.ReportProgress(step, read, size);
  };
  return FrameUnpacker(fd, spool, progress).Run();
}

bool Spooled::IsSuspect(uint64_t from, uint64_t to) const {
  return std::ranges::any_of(suspect,
                             [&](Range range) { return range.from < to && from < range.to; });
}

}  // namespace jfrview
