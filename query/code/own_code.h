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

// Picks the own frames of one stack, which it is given from the top down, less the hidden ones. A
// frame is its place, from 1.
class OwnFrames {
 public:
  using Frame = uint32_t;

  void Add(Frame frame, CodeRank rank) {
    if (rank > rank_) {
      rank_ = rank;
      call_ = above_;
      site_ = frame;
    }
    if (rank == rank_ && rank != CodeRank::kJdk) entry_ = frame;
    above_ = frame;
  }

  CodeRank rank() const { return rank_; }
  // Each is 0 if there is none.
  Frame site() const { return site_; }
  Frame entry() const { return entry_; }
  Frame call() const { return call_; }
  // After the last Add. The path goes from the entry to the site. The dozens of frames of a library
  // would say nothing more than the site.
  bool IsOnPath(Frame frame, CodeRank rank) const {
    return rank == rank_ && rank != CodeRank::kJdk &&
           (rank != CodeRank::kLibrary || frame == site_);
  }

 private:
  CodeRank rank_ = CodeRank::kJdk;
  Frame site_ = 0;
  Frame entry_ = 0;
  Frame above_ = 0;
  Frame call_ = 0;
};

}  // namespace jfrview
