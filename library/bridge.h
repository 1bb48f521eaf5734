// Errors, notes and types, from the inner layers' forms to the public ones. Several names exist in
// both, so code here says StoredField or ::jfrview::Value for the inner ones.
#pragma once

#include <string_view>

#include "base/note.h"
#include "base/status.h"
#include "jfrview/result.h"
#include "jfrview/value.h"
#include "parser/format/types.h"
#include "query/values/value.h"

namespace jfrview::jfr::internal {

using StoredField = ::jfrview::Field;

Error ErrorOf(const Status& status);
Result<> ResultOf(const Status& status);
template <typename T>
Result<T> ResultOf(StatusOr<T> outcome) {
  if (!outcome.ok()) return ErrorOf(outcome.status());
  return *std::move(outcome);
}

void AddNotes(const ::jfrview::Notes& more, Notes& notes);

Unit UnitOf(::jfrview::Unit unit);
// Of an array, that of its elements.
FieldType FieldTypeOf(const StoredField& field);
EventType EventTypeOf(const Type& type);

// Some value of the kind that such a field holds. Null for a structure.
Value ExampleOf(FieldType type);
// For messages: "a duration".
std::string_view Describe(const Value& value);

// Threads, classes and methods become text.
Value PlainValueOf(const ::jfrview::Value& value, ValueType type);

}  // namespace jfrview::jfr::internal
