// Stacks and their weights: what a flame graph shows.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/note.h"
#include "parser/format/time_range.h"
#include "query/values/value.h"
#include "views/result/observation.h"

namespace jfrview {

struct Profile {
  static constexpr size_t kBefore = 0;
  static constexpr size_t kAfter = 1;

  struct Stack {
    // Places in `names`, from the bottom of the stack to its top.
    std::vector<uint32_t> frames;
    // Without a comparison there is only an after.
    std::array<Observation, 2> seen;
    // The after by the starts of steps of time, if its view has those. A step can stand twice.
    std::vector<std::pair<int64_t, Observation>> steps;
  };

  // "nanoseconds" or "bytes"; empty for a count.
  std::string_view unit() const {
    if (weight_type.kind == Kind::kDuration) return "nanoseconds";
    return weight_type.unit == Unit::kBytes ? "bytes" : "";
  }

  // The value of the option `type`.
  std::string type;
  std::string title;
  // Of the weights: a count, bytes or a duration.
  ValueType weight_type;
  bool is_comparison = false;
  bool has_steps = false;
  // Each stack is one name, such as a class, that stands for a row of a table.
  bool is_table = false;
  std::array<double, 2> seconds = {1, 1};
  // Methods without their parameters, each once, and printable.
  std::vector<std::string> names;
  // Each once, the heaviest first.
  std::vector<Stack> stacks;
  std::optional<TimeSpan> span;
  // Printable.
  Notes notes;
};

}  // namespace jfrview
