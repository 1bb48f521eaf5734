// Compiles each type into the few steps that skip a value of it, and runs those steps.
#pragma once

#include <span>

#include "base/status.h"
#include "parser/format/byte_reader.h"
#include "parser/format/strings.h"
#include "parser/format/types.h"

namespace jfrview {

// Fills in the layout of every type and field. Refuses types that contain or wrap themselves, or
// that nest or expand past the limits, so Skip and Field::ValueType always end.
Status CompileLayouts(std::span<Type> types);

inline bool IsOneVarint(const Field& field) {
  return field.layout.size() == 1 && field.layout.front().action == SkipStep::Action::kVarints &&
         field.layout.front().count == 1;
}

// These give the reader after a value; a failed one if the value is not whole. Passed by value, it
// stays in registers.
ByteReader AfterValue(const Layout& layout, ByteReader in);
ByteReader AfterArray(const Type& element, ByteReader in);

// AfterValue, for a loop that does little else.
[[gnu::always_inline]] inline ByteReader AfterSteps(const Layout& layout, ByteReader in) {
  using Action = SkipStep::Action;
  for (const SkipStep& step : layout) {
    if (step.action == Action::kVarints) {
      in.SkipVarints(step.count);
    } else if (step.action == Action::kBytes) {
      in.Take(step.count);
    } else if (step.action == Action::kVarintArray) {
      in.SkipVarints(in.Count() * step.count);
    } else {
      in = step.action == Action::kString ? AfterString(in) : AfterArray(*step.element, in);
    }
    if (!in.ok()) break;
  }
  return in;
}

// Makes `in` fail if the value is not whole.
[[gnu::always_inline]] inline void Skip(const Layout& layout, ByteReader& in) {
  // Nearly every field is one varint.
  if (layout.size() == 1 && layout.front().action == SkipStep::Action::kVarints) {
    in.SkipVarints(layout.front().count);
  } else {
    in = AfterValue(layout, in);
  }
}

}  // namespace jfrview
