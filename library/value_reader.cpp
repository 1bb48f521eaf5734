#include "library/value_reader.h"

#include "query/values/java_names.h"

namespace jfrview::jfr::internal {
namespace {

template <typename T>
T& Reused(Value& slot) {
  T* held = std::get_if<T>(&slot);
  return held != nullptr ? *held : slot.emplace<T>();
}

std::string TextOf(const Datum& owner, std::string_view member) {
  return owner.Member(member).String().value_or("");
}

Value MakeNamed(const Datum& datum, Kind kind) {
  if (kind == Kind::kClass) return Class{JavaClassName(TextOf(datum, "name"))};
  if (kind == Kind::kMethod) {
    return Method(JavaClassName(TextOf(datum.Member("type"), "name")), TextOf(datum, "name"),
                  TextOf(datum, "descriptor"));
  }
  const int64_t java_id = std::max<int64_t>(datum.Member("javaThreadId").Integer(), 0);
  return Thread{TextOf(datum, java_id > 0 ? "javaName" : "osName"), java_id,
                datum.Member("osThreadId").Integer()};
}

}  // namespace

Value ExampleOf(const BoundPath& path) {
  switch (path.type().kind) {
    case Kind::kList:
      return List();
    case Kind::kMethod:
      return Method();
    case Kind::kText:
    case Kind::kThreadGroup:
    case Kind::kClassLoader:
      return std::string();
    default:
      return path.leaf() != nullptr ? ExampleOf(FieldTypeOf(*path.leaf()))
                                    : PlainValueOf(::jfrview::Value::Integer(0), path.type());
  }
}

const Value* ValueReader::Read(const BoundPath& path, const EventReader& event, Value& slot) {
  if (path.leaf() != nullptr)
    return Read(path.Reach(event, decoder_.frames()), *path.leaf(), path.type(), slot);
  const ::jfrview::Value value = path.Read(event, decoder_, kAllFrames);
  if (value.is_object()) {
    Reused<std::string>(slot) = value.text();
  } else {
    slot = PlainValueOf(value, path.type());
  }
  return value.is_null() ? nullptr : &slot;
}

const Value* ValueReader::Read(const Datum& datum, const StoredField& field, ValueType type,
                               Value& slot) {
  if (datum.is_null()) return nullptr;
  switch (type.kind) {
    case Kind::kList:
      return ReadList(datum, field, type, slot);
    case Kind::kStackTrace:
      return ReadStackTrace(datum, slot);
    case Kind::kThread:
    case Kind::kClass:
    case Kind::kMethod:
      return ReadNamed(datum, type.kind, slot);
    default:
      if (type.is_textual()) return ReadText(datum, field, type, slot);
      slot = PlainValueOf(decoder_.Decode(datum, field, type, 0), type);
      return slot.is_null() ? nullptr : &slot;
  }
}

// The decoder remembers what is pooled, but would allocate for what each event spells out.
const Value* ValueReader::ReadText(const Datum& datum, const StoredField& field, ValueType type,
                                   Value& slot) {
  if (uint64_t key = 0; type.kind == Kind::kText && !datum.ReadStringKey(key)) {
    const std::optional<std::string_view> text = datum.String(storage_);
    if (text) Reused<std::string>(slot) = *text;
    return text ? &slot : nullptr;
  }
  const ::jfrview::Value value = decoder_.Decode(datum, field, type, 0);
  Reused<std::string>(slot) = value.text();
  return value.is_null() ? nullptr : &slot;
}

const Value* ValueReader::ReadList(const Datum& datum, const StoredField& field, ValueType type,
                                   Value& slot) {
  List& items = Reused<List>(slot);
  size_t count = 0;
  for (Datum::Elements elements = datum.elements(); elements.left() > 0; ++count) {
    Value& place = count < items.size() ? items[count] : items.emplace_back();
    const Value* item = Read(elements.Next(), field, type.item_type(), place);
    if (item != &place) place = item != nullptr ? *item : Value();
  }
  items.resize(count);
  return &slot;
}

const Value* ValueReader::ReadStackTrace(const Datum& trace, Value& slot) {
  auto& stack = Reused<StackTrace>(slot);
  stack.truncated = trace.Member("truncated").Integer() != 0;
  stack.frames.clear();
  Value unpooled;
  for (Datum::Elements frames = trace.Member("frames").elements(); frames.left() > 0;) {
    const Datum frame = frames.Next();
    const Value* method = ReadNamed(frame, Kind::kMethod, unpooled);
    const Datum line = frame.Member("lineNumber");
    stack.frames.push_back({method != nullptr ? *method->As<Method>() : Method(),
                            line.is_null() ? -1 : static_cast<int>(line.Integer())});
  }
  return &slot;
}

const Value* ValueReader::ReadNamed(const Datum& datum, Kind kind, Value& slot) {
  const bool is_frame = datum.is_structure() && datum.type().name.ends_with("Frame");
  const Datum named = is_frame ? datum.Member("method") : datum;
  if (!named.is_structure() || KindOfStruct(named.type().name) != kind) return nullptr;
  if (!named.is_constant()) return &(slot = MakeNamed(named, kind));
  const auto [entry, is_new] = named_.try_emplace(named.address());
  if (is_new) entry->second = MakeNamed(named, kind);
  return &entry->second;
}

}  // namespace jfrview::jfr::internal
