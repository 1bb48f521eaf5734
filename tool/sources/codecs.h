// gzip, LZ4 and zstd behind one interface.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "base/status.h"

namespace jfrview {

// Unpacks one frame. A file can have several in a row.
class Codec {
 public:
  // Null if `start` has the magic of none.
  static std::unique_ptr<Codec> For(std::string_view start);

  // For deflated data with no frame around it, as in a zip archive.
  static std::unique_ptr<Codec> ForDeflate();

  virtual ~Codec() = default;

  virtual std::string_view name() const = 0;
  // What a frame starts with. It outlives the codec.
  virtual std::string_view magic() const = 0;

  struct Step {
    size_t read = 0;
    size_t written = 0;
    bool frame_ended = false;
    // What the library found wrong, after it wrote `written` bytes.
    const char* damage = nullptr;
  };

  virtual Step Unpack(std::string_view in, std::span<char> out) = 0;
};

}  // namespace jfrview
