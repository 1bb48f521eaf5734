// Compiles each type into the few steps that skip a value of it, and runs those steps.
#pragma once

#include <span>

#include "base/status.h"
#include "parser/byte_reader.h"
#include "parser/types.h"

namespace jfrview {

// Fills in the layout of every type and field. Refuses types that contain or wrap themselves, or
// that nest or expand past the limits, so Skip and Field::ValueType always end.
Status CompileLayouts(std::span<Type> types);

void SkipAnyLayout(const Layout& layout, ByteReader& in);

// Makes `in` fail if the value is not whole.
inline void Skip(const Layout& layout, ByteReader& in) {
  // Nearly every field is one varint.
  if (layout.size() == 1 && layout.front().action == SkipStep::Action::kVarints) {
    in.SkipVarints(layout.front().count);
  } else {
    SkipAnyLayout(layout, in);
  }
}

}  // namespace jfrview
