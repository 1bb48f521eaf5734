// What a text is, as far as the name of its field or property says.
#pragma once

#include <cstdint>
#include <string_view>

#include "parser/format/types.h"

namespace jfrview {

enum class TextRole : uint8_t {
  // Each of these four is one name, as a whole.
  kHost,
  kPath,
  kUser,
  kThread,
  // Names and paths can be anywhere in it.
  kProse,
  // The same, but 11.0.20.1 is no address in it.
  kVersion,
  // A word of the JVM's own, such as a cause of a collection, or the name of a method.
  kTerm,
  // Of a class or package, with slashes for dots.
  kClassName,
  // Holds class names, as in "(Ljava/lang/String;)V".
  kDescriptor,
};

inline bool IsOneName(TextRole role) { return role <= TextRole::kThread; }

// For a field whose ValueType is a string.
TextRole RoleOfField(const Type& owner, const Field& field);

// For the value of a property or variable, or any other field, of this name.
TextRole RoleOfName(std::string_view name);

}  // namespace jfrview
