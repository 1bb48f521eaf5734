// Puts the values of rows into a text that has {column} for each.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <absl/functional/function_ref.h>

#include "views/result/sheet.h"

namespace jfrview {

// The prefix of the columns of a second row, which is the first of a finding's next view.
inline constexpr std::string_view kNextPrefix = "next.";

// Replaces each {name}.
std::string Substitute(std::string_view text,
                       absl::FunctionRef<std::string(std::string_view)> format);
// Without the braces, and the % of a share.
std::vector<std::string_view> NamesInText(std::string_view text);

// Borrows all.
struct RowText {
  // Null if there is no such column.
  std::pair<Value, ValueType> Get(std::string_view name) const;
  // What stands in [ and ] is left out if one of its values is null. Brackets with no value between
  // them are text. The result is printable.
  std::string Fill(std::string_view text) const;

  const Sheet& sheet;
  size_t row = 0;
  const absl::TimeZone& zone;
  const Sheet* next = nullptr;

 private:
  std::string FormatColumn(std::string_view name, bool& has_null) const;
};

}  // namespace jfrview
