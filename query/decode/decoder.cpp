#include "query/decode/decoder.h"

#include <cmath>

#include "base/saturating.h"
#include "base/text.h"
#include "base/wildcard.h"
#include "query/secrets/secrets.h"
#include "query/values/java_names.h"

namespace jfrview {
namespace {

ValueType TypeOfNumber(Measure measure) {
  switch (measure) {
    case Measure::kNone:
      return {Kind::kNumber};
    case Measure::kTimestampTicks:
    case Measure::kTimestampMillis:
      return {Kind::kTimestamp};
    case Measure::kBytes:
      return {Kind::kNumber, Unit::kBytes};
    case Measure::kBytesPerSecond:
      return {Kind::kNumber, Unit::kBytesPerSecond};
    case Measure::kBits:
      return {Kind::kNumber, Unit::kBits};
    case Measure::kBitsPerSecond:
      return {Kind::kNumber, Unit::kBitsPerSecond};
    case Measure::kHertz:
      return {Kind::kNumber, Unit::kHertz};
    case Measure::kFraction:
      return {Kind::kNumber, Unit::kFraction};
    case Measure::kAddress:
      return {Kind::kNumber, Unit::kAddress};
    default:
      return {Kind::kDuration};
  }
}

std::optional<ValueType> TypeOfSingle(const Field& field) {
  const Type& type = field.ValueType();
  switch (type.encoding) {
    case Encoding::kStruct: {
      const std::optional<Kind> kind = KindOfStruct(type.name);
      return kind ? std::optional(ValueType{*kind}) : std::nullopt;
    }
    case Encoding::kBoolean:
      return ValueType{Kind::kBoolean};
    case Encoding::kChar:
      return ValueType{Kind::kChar};
    case Encoding::kString:
      return ValueType{Kind::kText};
    default:
      return TypeOfNumber(field.measure);
  }
}

Value DecodeChar(const Datum& datum) {
  Utf8Builder builder;
  builder.Add(static_cast<char32_t>(datum.Integer()));
  return Value::Text(std::move(builder).Finish());
}

template <typename Number>
std::string_view BytesOf(const Number& number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::optional<std::string> StringOf(const Datum& datum, bool mask_secrets) {
  std::optional<std::string> text = datum.String();
  if (text && mask_secrets) MaskSecrets(*text);
  return text;
}

// Keyed without its name, so that a thread that is renamed stays one.
Value DecodeThread(const Datum& thread, Origin origin, bool mask_secrets) {
  const int64_t java_id = thread.Member("javaThreadId").Integer();
  const int64_t os_id = thread.Member("osThreadId").Integer();
  const std::string name =
      StringOf(thread.Member(java_id > 0 ? "javaName" : "osName"), mask_secrets).value_or("");
  const std::string id = java_id > 0 ? fmt::format("#{}", java_id) : fmt::format("tid {}", os_id);
  // Keys mean nothing to another JVM, or to another profiler of this one.
  if (origin.jvms > 1) {
    const std::string ids = java_id > 0 ? fmt::format("{}, tid {}", id, os_id) : id;
    return Value::Named({name.empty() ? id : name}, {}, {ids, " ", name}, ids);
  }
  // The agent's samples have keys of their own. A virtual thread has no name unless it is given
  // one.
  const uint64_t key = java_id > 0 ? java_id : thread.key();
  return Value::Named({name.empty() ? id : name}, {}, {BytesOf(key), BytesOf(os_id)},
                      name.empty() ? "" : id);
}

Value NamedClass(const std::optional<std::string>& stored_name, std::string_view identity,
                 std::string_view qualifier) {
  if (!stored_name) return {};
  const std::string name = JavaClassName(*stored_name);
  return Value::Named({name}, {WithoutPackage(name)}, {identity, name}, qualifier);
}

Value DecodeClassLoader(const Datum& loader, Origin origin, bool mask_secrets) {
  const std::string name = StringOf(loader.Member("name"), mask_secrets).value_or("");
  const std::string id = origin.jvms > 1 ? fmt::format("#{} of JVM {}", loader.key(), origin.jvm)
                                         : fmt::format("#{}", loader.key());
  return NamedClass(loader.Member("type").Member("name").String(), id + " ",
                    name.empty() ? id : name + " " + id);
}

Value TextOrNull(const std::optional<std::string>& text) {
  return text ? Value::Text(*text) : Value();
}

}  // namespace

// By the end of the name, since JDK 9 and 10 have com.oracle.jfr.types where others have jdk.types.
std::optional<Kind> KindOfStruct(std::string_view name) {
  constexpr std::pair<std::string_view, Kind> kKinds[] = {
      {"java.lang.Thread", Kind::kThread},     {".types.ThreadGroup", Kind::kThreadGroup},
      {"java.lang.Class", Kind::kClass},       {".types.ClassLoader", Kind::kClassLoader},
      {".types.Method", Kind::kMethod},        {".types.StackFrame", Kind::kMethod},
      {".types.StackTrace", Kind::kStackTrace}};
  for (const auto& [ending, kind] : kKinds) {
    if (name.ends_with(ending)) return kind;
  }
  return std::nullopt;
}

std::optional<ValueType> TypeOf(const Field& field) {
  const std::optional<ValueType> single = TypeOfSingle(field);
  if (!single || !field.array) return single;
  return ValueType{Kind::kList, single->unit, single->kind};
}

Value IntegerValue(int64_t stored, uint64_t bits, const Field& field, const ChunkLocation& chunk) {
  // JFR's marks for "no value" and "forever" come before any scaling.
  if (stored == INT64_MIN) return {};
  switch (field.measure) {
    case Measure::kTimestampTicks:
      return Value::Integer(chunk.TimeOf(stored));
    case Measure::kTimespanTicks:
      return Value::Integer(stored == INT64_MAX ? kIndefinite : chunk.NanosOf(stored));
    default:
      break;
  }
  if (const int64_t nanos_per_unit = NanosPerUnit(field.measure); nanos_per_unit != 0)
    return Value::Integer(SaturatingMultiply(stored, nanos_per_unit));
  // In an unsigned amount, such as a memory limit, -1 is HotSpot's word for "none".
  const bool is_signed = !field.is_unsigned || (field.measure != Measure::kNone && stored == -1);
  return is_signed ? Value::Integer(stored) : Value::Unsigned(bits);
}

Decoder::Decoder(Chunk& chunk, const Decoding& decoding)
    : chunk_(chunk),
      mask_secrets_(decoding.mask_secrets),
      frames_(chunk, decoding.own_code,
              [this, &decoding](const Datum& method) {
                const Value named = Remembered(method, Kind::kMethod);
                chunk_.Spend(named.text().size());
                return MatchesMethod(named, decoding.stack_pattern);
              }),
      pool_(decoding.methods != nullptr ? decoding.methods : std::make_shared<ValuePool>()) {}

bool MatchesMethod(const Value& method, std::string_view pattern) {
  const std::string_view text = method.text();
  return !method.is_null() &&
         (MatchesGlob(text, pattern) || MatchesGlob(text.substr(0, text.find('(')), pattern));
}

Value Decoder::MethodOf(uint32_t code) {
  return Remembered(frames_.frames().MethodOf(code), Kind::kMethod);
}

void Decoder::ToPoolCodes(std::span<uint32_t> methods) {
  pool_codes_.resize(frames_.frames().method_count());
  for (uint32_t& code : methods) {
    uint32_t& known = pool_codes_[code];
    if (known == 0) [[unlikely]]
      known = pool_->CodeOf(MethodOf(code)) + 1;
    code = known - 1;
  }
}

Value Decoder::DecodeTrace(const Type& type, uint64_t key, const Field& frames, size_t max_frames) {
  frames_.frames().Open(type, key, frames);
  const std::span<uint32_t> methods = frames_.frames().Methods(max_frames);
  ToPoolCodes(methods);
  return methods.empty() ? Value() : Value::Packed(pool_, methods);
}

Value Decoder::DecodePath(const Type& type, uint64_t key, const Field& frames) {
  const std::span<const uint32_t> found = frames_.FindPath(type, key, frames);
  if (found.empty()) return {};
  chunk_.Spend(found.size());
  // Many stack traces have one path.
  auto& [known, value] = recent_paths_[absl::HashOf(absl::MakeSpan(found)) % recent_paths_.size()];
  if (std::ranges::equal(known, found)) return value;
  known.assign(found.begin(), found.end());
  std::vector<uint32_t> methods = known;
  ToPoolCodes(methods);
  methods.erase(std::unique(methods.begin(), methods.end()), methods.end());
  return value = Value::Packed(pool_, methods);
}

Value Decoder::Decode(const Datum& datum, const Field& field, ValueType type, size_t max_frames) {
  if (datum.is_null()) return {};
  switch (type.kind) {
    case Kind::kNull:
      return {};
    case Kind::kBoolean:
      return Value::Boolean(datum.Integer() != 0);
    case Kind::kNumber:
    case Kind::kDuration:
    case Kind::kTimestamp:
      return DecodeNumber(datum, field);
    case Kind::kChar:
      return DecodeChar(datum);
    case Kind::kList: {
      std::vector<Value> items;
      for (Datum::Elements elements = datum.elements(); elements.left() > 0;) {
        items.push_back(Decode(elements.Next(), field, {type.item, type.unit}, max_frames));
      }
      return Value::List(std::move(items));
    }
    default:
      return Remembered(datum, type.kind, max_frames);
  }
}

Value Decoder::DecodeNumber(const Datum& datum, const Field& field) const {
  const Encoding encoding = datum.type().encoding;
  const int64_t nanos_per_unit = NanosPerUnit(field.measure);
  const bool in_ticks =
      field.measure == Measure::kTimespanTicks || field.measure == Measure::kTimestampTicks;
  int64_t number = datum.Integer();
  if (encoding == Encoding::kFloat || encoding == Encoding::kDouble) {
    const double real = datum.Real();
    if (std::isnan(real) || real == -HUGE_VAL) return {};
    if (nanos_per_unit != 0) {
      return Value::Integer(SaturatingCast(real * static_cast<double>(nanos_per_unit)));
    }
    if (!in_ticks) return Value::Real(real);
    number = SaturatingCast(real);
  }
  if (encoding == Encoding::kInt && number == INT32_MIN) return {};
  return IntegerValue(number, datum.Unsigned(), field, chunk_.location());
}

Value Decoder::Remembered(const Datum& datum, Kind kind, size_t max_frames) {
  if (datum.is_null()) return {};
  if (uint64_t key = 0; datum.ReadStringKey(key)) {
    const auto [entry, is_new] = strings_.try_emplace(key);
    if (is_new) entry->second = DecodeText(datum);
    return entry->second;
  }
  if (!datum.is_constant()) return DecodeObject(datum, kind, max_frames);
  const size_t variant =
      (kind == Kind::kStackTrace ? max_frames << 8 : 0) | static_cast<size_t>(kind);
  const std::pair place(datum.address(), variant);
  if (const auto known = constants_.find(place); known != constants_.end()) return known->second;
  if (chunk_.is_overspent()) return {};
  Value value = DecodeObject(datum, kind, max_frames);
  // It holds copies of the names of its class and loader.
  if (kind != Kind::kStackTrace) chunk_.Spend(2 * value.text().size() + value.qualifier().size());
  constants_.emplace(place, value);
  return value;
}

Value Decoder::DecodeObject(const Datum& datum, Kind kind, size_t max_frames) {
  switch (kind) {
    case Kind::kThread:
      return DecodeThread(datum, chunk_.origin(), mask_secrets_);
    case Kind::kThreadGroup:
      return TextOrNull(StringOf(datum.Member("name"), mask_secrets_));
    case Kind::kClass: {
      const Value loader = Remembered(datum.Member("classLoader"), Kind::kClassLoader);
      return NamedClass(datum.Member("name").String(), BytesOf(ClassKey(datum)),
                        loader.qualifier());
    }
    case Kind::kClassLoader:
      return DecodeClassLoader(datum, chunk_.origin(), mask_secrets_);
    case Kind::kMethod:
      if (!datum.type().name.ends_with("Frame")) return DecodeMethod(datum);
      if (const Datum method = datum.Member("method"); !method.is_null()) {
        if (!method.type().name.ends_with("Frame")) return Remembered(method, kind);
      }
      return {};
    case Kind::kStackTrace:
      return DecodeStackTrace(datum, max_frames);
    default:
      return DecodeText(datum);
  }
}

Value Decoder::DecodeText(const Datum& datum) {
  std::string storage;
  const std::optional<std::string_view> text = datum.String(storage);
  if (!text) return {};
  Value& recent = recent_texts_[absl::HashOf(*text) % recent_texts_.size()];
  if (!recent.is_null() && recent.text() == *text) return recent;
  if (!mask_secrets_ || !MayHoldSecrets(*text)) return recent = Value::Text(*text);
  std::string masked(*text);
  MaskSecrets(masked);
  // Only what masking leaves alone can stand for its stored text.
  return masked == *text ? recent = Value::Text(masked) : Value::Text(masked);
}

// A class's pool key lasts as long as its JVM, and tells it from others of its name. Across JVMs
// only the name is left to go by, as it is across the chunks of thread samples.
uint64_t Decoder::ClassKey(const Datum& type) const {
  return chunk_.origin().jvms > 1 || chunk_.header().has_thread_samples() ? 0 : type.key();
}

Value Decoder::DecodeMethod(const Datum& method) {
  // All three are looked up before any is used, so that their cache misses overlap.
  Datum owner;
  Datum stored_name;
  Datum stored_descriptor;
  method.ForEachMember([&](const Field& field, const Datum& member) {
    using std::string_view_literals::operator""sv;
    if (field.name == "type"sv) owner = member;
    if (field.name == "name"sv) stored_name = member;
    if (field.name == "descriptor"sv) stored_descriptor = member;
  });
  std::string name_storage;
  const std::optional<std::string_view> name = stored_name.String(name_storage);
  if (!name) return {};
  const Value owner_name = Remembered(owner, Kind::kClass);
  std::string storage;
  const std::string_view descriptor = stored_descriptor.String(storage).value_or("");
  if (IsNativeFunction(descriptor)) {
    return Value::Named({*name}, {}, {owner_name.text(), " ", *name}, owner_name.text());
  }
  parameters_.clear();
  AppendParameters(descriptor, parameters_);
  const std::string_view prefix = owner_name.is_null() ? "N/A" : owner_name.text();
  return Value::Named({prefix, ".", *name, "(", parameters_, ")"},
                      {prefix, ".", *name, parameters_.empty() ? "()" : "(...)"},
                      {BytesOf(ClassKey(owner)), prefix, ".", *name, descriptor},
                      owner_name.qualifier());
}

Value Decoder::DecodeStackTrace(const Datum& trace, size_t max_frames) {
  const Field* frames = trace.is_structure() ? trace.type().FindField("frames") : nullptr;
  if (frames == nullptr || !frames->array) return {};
  frames_.frames().Open(trace, *frames);
  const std::span<uint32_t> methods = frames_.frames().Methods(max_frames);
  ToPoolCodes(methods);
  return methods.empty() ? Value() : Value::Packed(pool_, methods);
}

}  // namespace jfrview
