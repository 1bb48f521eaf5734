// Own code is what the user can change. docs/threads.md says how it is told from the rest.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace jfrview {

// A stack's site is its innermost frame of the highest rank, unless that is kJdk.
enum class CodeRank : uint8_t { kJdk, kLibrary, kUnknown, kOwn };

struct OwnCode {
  // For the option `app`: globs or packages, with commas, colons or spaces between them.
  static StatusOr<OwnCode> Parse(std::string_view text);
  // For a JVM of which only its command is known, as in "com.shop.Main --port 80".
  static OwnCode OfCommand(std::string_view command);

  // `name` has dots.
  CodeRank RankOf(std::string_view name) const;
  // A phrase, as in "com.shop.*, from the main class".
  std::string Describe() const;

  friend bool operator==(const OwnCode&, const OwnCode&) = default;

  // With none, all code is own that is not the JDK's or a well-known library's.
  std::vector<std::string> patterns;
  // The patterns are the user's word, so nothing else is own.
  bool is_given = false;
  // What they were inferred from.
  std::string evidence;
};

// Picks the own frames of one stack, which it is given from the top down, less the hidden ones.
template <typename Frame>
class OwnFrames {
 public:
  void Add(const Frame& frame, CodeRank rank) {
    if (rank > rank_) {
      rank_ = rank;
      call_ = above_;
      frames_.clear();
    }
    if (rank == rank_ && rank != CodeRank::kJdk) frames_.push_back(frame);
    above_ = frame;
  }

  // For the next stack.
  void Clear() {
    rank_ = CodeRank::kJdk;
    frames_.clear();
    above_ = call_ = Frame();
  }

  CodeRank rank() const { return rank_; }
  // Each is a default Frame if there is none.
  Frame site() const { return frames_.empty() ? Frame() : frames_.front(); }
  Frame entry() const { return frames_.empty() ? Frame() : frames_.back(); }
  Frame call() const { return call_; }
  // From the entry to the site. The dozens of frames of a library would say nothing more.
  std::vector<Frame> path() const {
    if (rank_ == CodeRank::kLibrary) return {frames_.front()};
    return {frames_.rbegin(), frames_.rend()};
  }

 private:
  CodeRank rank_ = CodeRank::kJdk;
  std::vector<Frame> frames_;
  Frame above_{};
  Frame call_{};
};

}  // namespace jfrview
