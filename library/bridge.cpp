#include "library/bridge.h"

#include "base/text.h"
#include "query/decode/decoder.h"

namespace jfrview::jfr::internal {

Error ErrorOf(const Status& status) {
  const bool is_usage = IsUsageError(status) || absl::IsFailedPrecondition(status);
  return {is_usage ? Error::Kind::kUsage : Error::Kind::kData, PrintableBlock(status.message())};
}

Result<> ResultOf(const Status& status) { return status.ok() ? Result<>() : ErrorOf(status); }

void AddNotes(const ::jfrview::Notes& more, Notes& notes) {
  for (const ::jfrview::Note& note : more)
    notes.push_back({std::string(NameOf(note.code)), Printable(note.message)});
}

Unit UnitOf(::jfrview::Unit unit) {
  static_assert(static_cast<int>(::jfrview::Unit::kAddress) == static_cast<int>(Unit::kAddress));
  return unit >= ::jfrview::Unit::kIdentifier ? Unit::kNone : static_cast<Unit>(unit);
}

FieldType FieldTypeOf(const StoredField& field) {
  const ValueType type = TypeOf(field).value_or(ValueType());
  switch (field.array ? type.item : type.kind) {
    case Kind::kDuration:
      return FieldType::kDuration;
    case Kind::kTimestamp:
      return FieldType::kTime;
    case Kind::kThread:
      return FieldType::kThread;
    case Kind::kClass:
      return FieldType::kClass;
    case Kind::kMethod:
      return FieldType::kMethod;
    case Kind::kStackTrace:
      return FieldType::kStackTrace;
    default:
      break;
  }
  static_assert(static_cast<int>(Encoding::kString) == static_cast<int>(FieldType::kString) + 1);
  const Encoding encoding = field.ValueType().encoding;
  return encoding == Encoding::kStruct ? FieldType::kStructure
                                       : static_cast<FieldType>(static_cast<int>(encoding) - 1);
}

EventType EventTypeOf(const Type& type) {
  EventType event{type.name, type.label, type.categories};
  for (const StoredField& field : type.fields) {
    event.fields.push_back({field.name, FieldTypeOf(field), field.label,
                            UnitOf(TypeOf(field).value_or(ValueType()).unit), field.array});
  }
  return event;
}

Value ExampleOf(FieldType type) {
  switch (type) {
    case FieldType::kBoolean:
      return false;
    case FieldType::kFloat:
    case FieldType::kDouble:
      return 0.0;
    case FieldType::kChar:
    case FieldType::kString:
      return std::string();
    case FieldType::kDuration:
      return Duration();
    case FieldType::kTime:
      return Time();
    case FieldType::kThread:
      return Thread();
    case FieldType::kClass:
      return Class();
    case FieldType::kMethod:
      return Method();
    case FieldType::kStackTrace:
      return StackTrace();
    case FieldType::kStructure:
      return {};
    default:
      return int64_t{0};
  }
}

std::string_view Describe(const Value& value) {
  constexpr std::string_view kWords[] = {"null",       "a bool",   "an integer",   "a double",
                                         "a Duration", "a Time",   "a string",     "a Thread",
                                         "a Class",    "a Method", "a StackTrace", "a List"};
  static_assert(std::size(kWords) == std::variant_size_v<Value::variant>);
  return kWords[value.index()];
}

Value PlainValueOf(const ::jfrview::Value& value, ValueType type) {
  if (value.is_null()) return {};
  if (type.kind == Kind::kList || type.kind == Kind::kStackTrace) {
    List items;
    for (const ::jfrview::Value& item : value.items())
      items.push_back(PlainValueOf(item, type.item_type()));
    return items;
  }
  if (value.is_object()) return std::string(value.text());
  if (type.kind == Kind::kBoolean) return value.is_true();
  if (type.kind == Kind::kDuration) return Duration(value.integer());
  if (type.kind == Kind::kTimestamp) return Time(Duration(value.integer()));
  if (value.is_huge()) return static_cast<int64_t>(value.huge());
  return value.is_integer() ? Value(value.integer()) : Value(value.real());
}

}  // namespace jfrview::jfr::internal
