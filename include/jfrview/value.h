// The values and types of events. All own their content, and so outlive their recording.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "jfrview/result.h"

namespace jfrview::jfr {

// Duration::max() is that of something with no end.
using Duration = std::chrono::nanoseconds;
using Time = std::chrono::sys_time<Duration>;

struct Thread {
  std::string name;
  // 0 for one that is no Java thread.
  int64_t java_id = 0;
  int64_t os_id = 0;

  bool operator==(const Thread&) const = default;
};

struct Class {
  // As in Java source: "java.util.Map$Entry", "int[]".
  std::string name;

  bool operator==(const Class&) const = default;
};

// Cheap to copy, compare and hash.
class JFRVIEW_EXPORT Method {
 public:
  // One that the recording does not define. All its texts are empty.
  Method();
  Method(std::string class_name, std::string name, std::string descriptor = "()V");

  const std::string& class_name() const;
  const std::string& name() const;
  // As the JVM has it: "(Ljava/lang/String;I)V".
  const std::string& descriptor() const;
  // As views show it: "com.shop.Cart.add(String, int)".
  const std::string& text() const;

  size_t hash() const;
  bool operator==(const Method& other) const;

 private:
  struct Names;
  const Names& names() const;

  std::shared_ptr<const Names> names_;
};

struct Frame {
  Method method;
  // -1 if it is unknown.
  int line = -1;

  bool operator==(const Frame&) const = default;
};

struct StackTrace {
  // The innermost first.
  std::vector<Frame> frames;
  bool truncated = false;

  bool operator==(const StackTrace&) const = default;
};

struct Value;
using List = std::vector<Value>;

// Text is UTF-8, and so is a char. All integers are int64_t; an unsigned one from 2^63 on has its
// bits there. Null is also what JFR marks as missing: the least long or int, NaN and -infinity.
struct Value : std::variant<std::monostate, bool, int64_t, double, Duration, Time, std::string,
                            Thread, Class, Method, StackTrace, List> {
  using variant::variant;

  bool is_null() const { return index() == 0; }
  // Null if it holds something else.
  template <typename T>
  const T* As() const& {
    return std::get_if<T>(this);
  }
  template <typename T>
  void As() const&& = delete;
};

enum class FieldType : std::uint8_t {
  kBoolean,
  kByte,
  kChar,
  kShort,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kString,
  kDuration,
  kTime,
  kThread,
  kClass,
  kMethod,
  kStackTrace,
  // Any other of the JDK's structures. Its fields can be read by path. It cannot be declared.
  kStructure,
};

enum class Unit : std::uint8_t {
  kNone,
  kBytes,
  kBytesPerSecond,
  kBits,
  kBitsPerSecond,
  kHertz,
  // 1 is shown as 100%.
  kFraction,
  kAddress,
};

struct Field {
  std::string name;
  FieldType type = FieldType::kLong;
  std::string label = {};
  // Only for a number.
  Unit unit = Unit::kNone;
  // Its value is a List. It cannot be declared, since the JDK cannot print one.
  bool array = false;

  bool operator==(const Field&) const = default;
};

struct EventType {
  std::string name;
  std::string label = {};
  // From the widest to the narrowest.
  std::vector<std::string> categories = {};
  std::vector<Field> fields = {};
};

}  // namespace jfrview::jfr

template <>
struct std::hash<jfrview::jfr::Method> {
  size_t operator()(const jfrview::jfr::Method& method) const { return method.hash(); }
};
