#include "tool/sources/codecs.h"

#include <lz4frame.h>
#include <zlib.h>
#include <zstd.h>

namespace jfrview {
namespace {

// With its only method, deflate.
constexpr std::string_view kGzipMagic = "\x1F\x8B\x08";
constexpr std::string_view kLz4Magic = "\x04\x22\x4D\x18";
constexpr std::string_view kZstdMagic = "\x28\xB5\x2F\xFD";

class GzipCodec final : public Codec {
 public:
  // zlib's ways to say what is around the data.
  static constexpr int kFramed = MAX_WBITS + 16;
  static constexpr int kBare = -MAX_WBITS;

  explicit GzipCodec(int framing) {
    if (inflateInit2(&stream_, framing) != Z_OK) throw std::bad_alloc();
  }
  ~GzipCodec() override { inflateEnd(&stream_); }

  std::string_view name() const override { return "gzip"; }
  std::string_view magic() const override { return kGzipMagic; }

  Step Unpack(std::string_view in, std::span<char> out) override {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(in.data()));
    stream_.avail_in = in.size();
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = out.size();
    const int result = inflate(&stream_, Z_NO_FLUSH);
    Step step{in.size() - stream_.avail_in, out.size() - stream_.avail_out, result == Z_STREAM_END};
    if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR) {
      step.damage = stream_.msg != nullptr ? stream_.msg : zError(result);
    }
    return step;
  }

 private:
  z_stream stream_{};
};

class Lz4Codec final : public Codec {
 public:
  Lz4Codec() {
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context_, LZ4F_VERSION)) != 0)
      throw std::bad_alloc();
  }
  ~Lz4Codec() override { LZ4F_freeDecompressionContext(context_); }

  std::string_view name() const override { return "LZ4"; }
  std::string_view magic() const override { return kLz4Magic; }

  Step Unpack(std::string_view in, std::span<char> out) override {
    Step step{in.size(), out.size()};
    const size_t result =
        LZ4F_decompress(context_, out.data(), &step.written, in.data(), &step.read, nullptr);
    if (LZ4F_isError(result) != 0) return {.damage = LZ4F_getErrorName(result)};
    step.frame_ended = result == 0;
    return step;
  }

 private:
  LZ4F_dctx* context_ = nullptr;
};

class ZstdCodec final : public Codec {
 public:
  ZstdCodec() : context_(ZSTD_createDCtx()) {
    if (context_ == nullptr) throw std::bad_alloc();
    // For `zstd --long=31`. A frame takes only as much of its window as it has data.
    ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  ~ZstdCodec() override { ZSTD_freeDCtx(context_); }

  std::string_view name() const override { return "zstd"; }
  std::string_view magic() const override { return kZstdMagic; }

  Step Unpack(std::string_view in, std::span<char> out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const size_t result = ZSTD_decompressStream(context_, &to, &from);
    return {from.pos, to.pos, result == 0,
            ZSTD_isError(result) != 0 ? ZSTD_getErrorName(result) : nullptr};
  }

 private:
  ZSTD_DCtx* context_;
};

}  // namespace

std::unique_ptr<Codec> Codec::For(std::string_view start) {
  if (start.starts_with(kGzipMagic.substr(0, 2)))
    return std::make_unique<GzipCodec>(GzipCodec::kFramed);
  if (start.starts_with(kLz4Magic)) return std::make_unique<Lz4Codec>();
  // A frame that is to be skipped, as pzstd starts with.
  const bool skippable =
      start.size() >= 4 && (start[0] & 0xF0) == 0x50 && start.substr(1, 3) == "\x2A\x4D\x18";
  if (start.starts_with(kZstdMagic) || skippable) return std::make_unique<ZstdCodec>();
  return nullptr;
}

std::unique_ptr<Codec> Codec::ForDeflate() { return std::make_unique<GzipCodec>(GzipCodec::kBare); }

}  // namespace jfrview
