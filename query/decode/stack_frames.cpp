#include "query/decode/stack_frames.h"

#include <algorithm>
#include <array>

namespace jfrview {
namespace {

// Of the chunk's allowance.
constexpr uint64_t kUnitsPerFrame = 8;
// The method, line, bytecode index and kind of code.
constexpr size_t kUsualVarints = 4;

}  // namespace

std::optional<PlainTrace> PlainTrace::Of(const Type& trace, const Field& frames) {
  using Action = SkipStep::Action;
  const Layout& layout = trace.layout;
  const Field* method = frames.type->FindField("method");
  if (trace.is_wrapper || layout.size() != 2 || layout[0].action != Action::kBytes ||
      layout[1].action != Action::kVarintArray || &frames != &trace.fields.back() ||
      frames.pooled || method == nullptr || method->index != 0 || frames.type->is_wrapper ||
      !method->pooled || method->array)
    return std::nullopt;
  return PlainTrace{method, layout[0].count, layout[1].count};
}

[[gnu::always_inline]] inline uint32_t StackFrames::CodeOfShortKey(const uint8_t* varint,
                                                                   size_t length) {
  const uint64_t bytes = WordAt(varint) & UINT64_MAX >> (64 - 8 * length);
  for (size_t at = bytes * factor_ >> shift_;; at = (at + 1) & (short_keys_.size() - 1)) {
    if (short_keys_[at].bytes == bytes) [[likely]]
      return short_keys_[at].code;
    if (short_keys_[at].bytes == UINT64_MAX) return AddShortKey(bytes, varint);
  }
}

[[gnu::noinline]] uint32_t StackFrames::AddShortKey(uint64_t bytes, const uint8_t* varint) {
  const auto put = [this](ShortKey key) {
    size_t at = key.bytes * factor_ >> shift_;
    while (short_keys_[at].bytes != UINT64_MAX) at = (at + 1) & (short_keys_.size() - 1);
    short_keys_[at] = key;
  };
  if (3 * (stored_methods_.size() + 1) > short_keys_.size()) {
    shift_ -= 2;
    for (const ShortKey key :
         std::exchange(short_keys_, std::vector<ShortKey>(4 * short_keys_.size()))) {
      if (key.bytes != UINT64_MAX) put(key);
    }
  }
  put({bytes, method_count()});
  stored_methods_.push_back({varint});
  return method_count() - 1;
}

uint32_t StackFrames::TopMethod(const Type& type, uint64_t key, const Field& frames) {
  if (&frames != plain_frames_) return kUnsure;
  const ByteReader head = chunk_.pools().FindHead(type, key);
  if (head.left() < plain_.leading_bytes + 10) return kUnsure;
  const uint8_t* count = head.position() + plain_.leading_bytes;
  const uint64_t ends = ~WordAt(count + 1) & 0x8080808080808080;
  if (static_cast<int8_t>(*count) <= 0 || ends == 0) return kUnsure;
  return CodeOfShortKey(count + 1, __builtin_ctzll(ends) / 8 + 1);
}

void StackFrames::Open(const Type& type, uint64_t key, const Field& frames) {
  if (plain_frames_ == nullptr) {
    if (const std::optional<PlainTrace> plain = PlainTrace::Of(type, frames)) {
      plain_ = *plain;
      plain_frames_ = &frames;
    }
  }
  count_ = left_ = 0;
  in_ = &frames == plain_frames_ ? chunk_.pools().FindHead(type, key)
                                 : chunk_.pools().Find(type, key);
  if (!in_.ok()) {
    if (key != 0) ++chunk_.damage().unresolved_constants;
    return;
  }
  if (&frames != plain_frames_) {
    const size_t before = in_.left();
    for (const Field* field = type.fields.data(); field != &frames; ++field)
      Skip(field->layout, in_);
    type_ = nullptr;
    odd_frames_.clear();
    elements_ = Datum(chunk_, frames, in_).elements();
    if (chunk_.Spend(before - in_.left())) left_ = elements_.left();
    return;
  }
  type_ = &type;
  key_ = key;
  is_whole_ = false;
  for (;; is_whole_ = true, in_ = chunk_.pools().Find(type, key)) {
    start_ = in_.position();
    in_.Take(plain_.leading_bytes);
    left_ = in_.Varint();
    if (in_.ok() || is_whole_) break;
  }
  first_frame_ = in_.ok() ? in_.position() - start_ : 0;
}

void StackFrames::Open(const Datum& trace, const Field& frames) {
  if (trace.is_structure() && trace.has_own_key()) return Open(trace.type(), trace.key(), frames);
  type_ = nullptr;
  odd_frames_.clear();
  elements_ = trace.Member(frames).elements();
  count_ = 0;
  left_ = elements_.left();
}

bool StackFrames::ReadOn(size_t place) {
  // A search that is not over at the top mostly goes far.
  const size_t wanted = SaturatingAdd(static_cast<int64_t>(place),
                                      place < 3 ? 1 : static_cast<int64_t>(place % 1024) + 4);
  while (left_ != 0 && count_ <= place) {
    const size_t before = count_;
    if (type_ == nullptr) {
      ReadOddFrame();
      continue;
    }
    // Each frame takes a byte at least.
    const size_t most = std::min<uint64_t>({wanted - count_, left_, in_.left()});
    if (methods_.size() < count_ + most + 1) methods_.resize(2 * (count_ + most + 1));
    if (plain_.varints_in_frame == kUsualVarints) {
      ReadPlainFrames<kUsualVarints>(most);
    } else {
      ReadPlainFrames<0>(most);
    }
    if (count_ == before && !ReadNineByteFrame()) {
      if (std::exchange(is_whole_, true)) break;
      const size_t done = in_.position() - start_;
      in_ = chunk_.pools().Find(*type_, key_);
      if (!in_.ok()) break;
      start_ = in_.position();
      in_.Take(done);
    }
    left_ -= count_ - before;
    if (!chunk_.Spend(kUnitsPerFrame * (count_ - before))) break;
  }
  if (count_ <= place) left_ = 0;
  return place < count_;
}

// The ends of all varints in 32 bytes show in one look at their top bits, which can take in the
// slack after the constant. `kVarints` is 0 for any number.
template <size_t kVarints>
void StackFrames::ReadPlainFrames(size_t wanted) {
  static_assert(Arena::kSlack >= 32);
  const uint8_t* at = in_.position();
  const uint8_t* const end = at + in_.left();
  uint32_t* out = methods_.data() + count_;
  const uint32_t* const last = out + wanted;
  const size_t varints = kVarints != 0 ? kVarints : plain_.varints_in_frame;
  // Find has added the slack to the reader.
  const size_t slack = is_whole_ ? Arena::kSlack : 0;
  for (size_t taken = 1; taken != 0 && out != last && at + slack < end; at += taken) {
    const uint32_t continued = TopBitsOf32(at);
    if (HasRunOfEight(continued)) break;
    uint32_t ends = ~continued;
    if (const size_t left = end - at - slack; left < 32) ends &= (uint32_t{1} << left) - 1;
    for (taken = 0; out != last;) {
      uint32_t rest = ends;
#pragma GCC unroll 4
      for (size_t i = 1; i < varints; ++i) rest &= rest - 1;
      if (rest == 0) break;
      *out++ = CodeOfShortKey(at + taken, __builtin_ctz(ends) + 1 - taken);
      taken = __builtin_ctz(rest) + 1;
      ends = rest & (rest - 1);
    }
  }
  count_ = out - methods_.data();
  in_.Take(at - in_.position());
}

bool StackFrames::ReadNineByteFrame() {
  ByteReader in = in_;
  const uint64_t key = in.Varint();
  const size_t length = in_.left() - in.left();
  in.SkipVarints(plain_.varints_in_frame - 1);
  if (!in.ok()) return false;
  const uint8_t* varint = std::exchange(in_, in).position();
  methods_[count_++] = length < 9 ? CodeOfShortKey(varint, length) : CodeOfLongKey(key, varint);
  return true;
}

uint32_t StackFrames::CodeOfLongKey(uint64_t key, const uint8_t* varint) {
  const uint32_t known = long_keys_.CodeOf(key);
  if (known == code_of_long_key_.size()) {
    code_of_long_key_.push_back(method_count());
    stored_methods_.push_back({varint});
  }
  return code_of_long_key_[known];
}

void StackFrames::ReadOddFrame() {
  const Datum frame = odd_frames_.emplace_back(elements_.Next());
  left_ = elements_.left();
  const bool is_frame = frame.is_structure() && frame.type().name.ends_with("Frame");
  const Datum method = is_frame ? frame.Member("method") : frame;
  uint32_t code = method_count();
  // The address of what an event spells out says nothing.
  if (method.is_constant() || method.is_null()) {
    const uint32_t known = addresses_.CodeOf(reinterpret_cast<uintptr_t>(method.address()));
    if (known == code_of_address_.size()) code_of_address_.push_back(code);
    code = code_of_address_[known];
  }
  if (code == method_count()) {
    chunk_.Spend(sizeof(Datum) + sizeof(StoredMethod));
    stored_methods_.push_back({.odd = odd_methods_.size()});
    odd_methods_.push_back(method);
  }
  if (methods_.size() == count_) methods_.push_back(0);
  methods_[count_++] = code;
}

std::span<uint32_t> StackFrames::Methods(size_t most) {
  if (most != 0) Has(std::min<size_t>(most, INT64_MAX) - 1);
  return {methods_.data(), std::min(count_, most)};
}

Datum StackFrames::frame(size_t place) const {
  if (type_ == nullptr) return odd_frames_[place];
  ByteReader in({start_ + first_frame_, in_.position() + Arena::kSlack / 2});
  in.SkipVarints(place * plain_.varints_in_frame);
  return Datum::Item(chunk_, *plain_frames_, in);
}

Datum StackFrames::MethodOf(uint32_t code) const {
  const StoredMethod& stored = stored_methods_[code];
  if (stored.varint == nullptr) return odd_methods_[stored.odd];
  return {chunk_, *plain_.method, ByteReader({stored.varint, 9})};
}

}  // namespace jfrview
