// The tables in which HotSpot describes its own data for debuggers.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include <fmt/format.h>
#include <jni.h>

namespace jfrview {

// An address in libjvm.
const void* AddressInJvm(JavaVM* vm);
// What libjvm exports under that name, or null.
void* JvmSymbol(JavaVM* vm, const char* name);

// Zero for a null address.
template <typename Value>
Value ValueAt(const void* address) {
  Value value{};
  if (address != nullptr) std::memcpy(static_cast<void*>(&value), address, sizeof value);
  return value;
}

// One of the two tables: "Struct" has the fields, and "Type" the sizes.
class DebugTable {
 public:
  DebugTable(JavaVM* vm, std::string_view kind) : vm_(vm), kind_(kind) {}

  // A column of the row for that type and field; zero if there is none.
  template <typename Value>
  Value Find(std::string_view type, std::string_view field, std::string_view column) const {
    return ValueAt<Value>(CellOf(type, field, column));
  }
  template <typename Value>
  Value Static(std::string_view type, std::string_view field) const {
    return ValueAt<Value>(Find<const void*>(type, field, "Address"));
  }
  // Null if there is no such row.
  const void* CellOf(std::string_view type, std::string_view field, std::string_view column) const;

 private:
  const void* Symbol(std::string_view ending) const;

  JavaVM* vm_;
  std::string_view kind_;
};

}  // namespace jfrview
