#include "parser/format/chunk_bytes.h"

#include <algorithm>
#include <utility>

namespace jfrview {

std::span<const uint8_t> ChunkBytes::Read(Stretch& stretch, uint64_t offset, uint64_t least,
                                          uint64_t wanted) {
  if (offset >= size_) return {};
  if (!whole_.empty()) return whole_.subspan(offset);
  least = std::min(least, size_ - offset);
  if (offset < stretch.offset_ || offset + least > stretch.offset_ + stretch.size_) {
    const size_t size = std::clamp(wanted, least, size_ - offset);
    stretch.size_ = 0;
    if (size > stretch.capacity_) {
      if (!MakeRoom(size)) return {};
      stretch.storage_ = std::make_unique_for_overwrite<uint8_t[]>(size + kPadding);
      stretch.capacity_ = size;
    }
    if (!Copy(offset, {stretch.storage_.get(), size})) return {};
    std::fill_n(stretch.storage_.get() + size, kPadding, 0);
    stretch.offset_ = offset;
    stretch.size_ = size;
  }
  return std::span(stretch.storage_.get(), stretch.size_).subspan(offset - stretch.offset_);
}

void ChunkBytes::ExpectMuchReading() {
  if (mapper_ == nullptr) return;
  mapping_ = std::exchange(mapper_, nullptr)(*file_, start_, size_);
  if (mapping_ != nullptr) whole_ = mapping_->bytes();
}

Status ChunkBytes::status() const {
  if (mapping_ == nullptr || !mapping_->has_failed()) return status_;
  return DataError("the file was cut short, or failed, while it was being read");
}

bool ChunkBytes::MakeRoom(uint64_t size) {
  if (status_.ok() && budget_ != nullptr) status_ = budget_->Check(size);
  return status_.ok();
}

bool ChunkBytes::Copy(uint64_t offset, std::span<uint8_t> into) {
  if (MakeRoom(0)) status_ = file_->ReadAt(start_ + offset, into);
  return status_.ok();
}

}  // namespace jfrview
