#include "query/state/value_codec.h"

#include <bit>
#include <cmath>

#include "base/text.h"

namespace jfrview {
namespace {

// What a value starts with. From kFirstKnown on, it is an object that has come before.
enum ValueTag : uint8_t {
  kNullTag,
  kIntegerTag,
  kHugeTag,
  kRealTag,
  kNamedTag,
  kListTag,
  kPackedTag,
  kPooledTag,
  kFirstKnown
};

}  // namespace

void ValueWriter::Unsigned(uint64_t number) {
  char bytes[9];
  size_t size = 0;
  for (; number >= 0x80 && size < 8; number >>= 7) bytes[size++] = static_cast<char>(number | 0x80);
  bytes[size++] = static_cast<char>(number);
  bytes_.append(bytes, size);
}

// As two doubles, since processors differ in what a long double is.
void ValueWriter::Real(long double number) {
  const auto high = static_cast<double>(number);
  Unsigned(std::bit_cast<uint64_t>(high));
  Unsigned(std::bit_cast<uint64_t>(std::isfinite(high) ? static_cast<double>(number - high) : 0));
}

void ValueWriter::Write(const Value& value) {
  if (value.is_null()) return Unsigned(kNullTag);
  if (!value.is_object()) {
    Unsigned(value.is_integer() ? kIntegerTag : (value.is_huge() ? kHugeTag : kRealTag));
    return value.is_integer() ? Signed(value.integer()) : Unsigned(value.bits_);
  }
  if (const uint32_t known = objects_.Find(value.bits_); known != CodeTable::kNone)
    return Unsigned(uint64_t{kFirstKnown} + known);
  const Value::Object& object = *value.object();
  const Items items = value.items();
  if (items.empty()) {
    Unsigned(kNamedTag);
    for (const uint32_t end : {object.text_end, object.brief_end, object.qualifier_end, object.end})
      Unsigned(end);
    bytes_ += object.Part(0, object.end);
  } else if (object.code_size != 0 && object.pool().get() == pool_) {
    Unsigned(kPooledTag);
    Unsigned(items.size());
    for (size_t i = 0; i < items.size(); ++i) Unsigned(items.code(i));
  } else {
    Unsigned(object.code_size != 0 ? kPackedTag : kListTag);
    Unsigned(items.size());
    for (const Value& item : items) Write(item);
  }
  objects_.Add(value.bits_);
}

ValueLoader::ValueLoader(std::string_view bytes, std::shared_ptr<const ValuePool> pool)
    : in_(AsBytes(bytes)), given_pool_(std::move(pool)) {}

long double ValueLoader::Real() {
  const long double high = std::bit_cast<double>(Unsigned());
  return high + std::bit_cast<double>(Unsigned());
}

Value ValueLoader::Read(int depth) {
  // A list of stack traces has two.
  constexpr int kDeepest = 4;
  const uint64_t tag = Unsigned();
  if (tag == kNullTag) return {};
  if (tag == kIntegerTag) return Value::Integer(Signed());
  if (tag == kHugeTag) return Value::Unsigned(Unsigned());
  if (tag == kRealTag) return Value::Real(std::bit_cast<double>(Unsigned()));
  if (tag >= kFirstKnown && tag - kFirstKnown < objects_.size()) return objects_[tag - kFirstKnown];
  if (tag >= kFirstKnown || (depth == kDeepest && tag != kNamedTag)) {
    Fail();
    return {};
  }
  Value value = tag == kNamedTag  ? ReadNamed()
                : tag == kListTag ? ReadList(depth)
                                  : ReadPacked(tag == kPooledTag);
  return objects_.emplace_back(std::move(value));
}

Value ValueLoader::ReadNamed() {
  const uint64_t ends[] = {0, Unsigned(), Unsigned(), Unsigned(), Unsigned()};
  if (!std::ranges::is_sorted(ends)) Fail();
  const std::string_view all = AsChars(in_.Take(ends[4]));
  if (!ok()) return {};
  const auto part = [&](size_t i) { return all.substr(ends[i], ends[i + 1] - ends[i]); };
  return Value::Named({part(0)}, {part(1)}, {part(3)}, part(2));
}

Value ValueLoader::ReadList(int depth) {
  std::vector<Value> items;
  for (size_t left = Count(); left > 0 && ok(); --left) items.push_back(Read(depth + 1));
  return Value::List(std::move(items));
}

Value ValueLoader::ReadPacked(bool is_of_given_pool) {
  codes_.resize(Count());
  if (is_of_given_pool) {
    const size_t size = given_pool_ != nullptr ? given_pool_->size() : 0;
    for (uint32_t& code : codes_) {
      code = Unsigned();
      if (code >= size) Fail();
    }
    return ok() ? Value::Packed(given_pool_, codes_) : Value();
  }
  if (own_pool_ == nullptr) own_pool_ = std::make_shared<ValuePool>();
  for (uint32_t& code : codes_) {
    const uint64_t tag = Unsigned();
    if (tag == kNamedTag) objects_.push_back(ReadNamed());
    const uint64_t object = tag == kNamedTag ? objects_.size() - 1 : tag - kFirstKnown;
    if (object >= objects_.size() || !objects_[object].items().empty()) {
      if (tag != kNullTag) Fail();
      code = own_pool_->CodeOf(Value());
      continue;
    }
    pool_codes_.resize(objects_.size());
    if (pool_codes_[object] == 0) pool_codes_[object] = own_pool_->CodeOf(objects_[object]) + 1;
    code = pool_codes_[object] - 1;
  }
  return Value::Packed(own_pool_, codes_);
}

}  // namespace jfrview
