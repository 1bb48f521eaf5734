// What the pages share.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include <absl/time/time.h>

#include "base/note.h"
#include "parser/recording/window.h"

namespace jfrview {

inline constexpr size_t kLargestPage = 4'900'000;

// Printable, and not taken for markup, in an element or in an attribute in double quotes. A very
// long text is cut, and says so.
std::string HtmlText(std::string_view text);

// An element of that class, from which a script reads the JSON.
std::string HtmlJson(std::string_view name, std::string_view json);

// With a button that copies it.
std::string HtmlCommand(std::string_view command);

// Empty if there are none.
std::string HtmlNotes(const Notes& notes);

// Its date, time, zone and length.
std::string FormatSpan(TimeSpan span, const absl::TimeZone& zone);

// An asset with each slot, such as "{{title}}", replaced. What fills one is never taken for
// another.
std::string FillAsset(std::string_view name,
                      std::initializer_list<std::pair<std::string_view, std::string_view>> slots);

}  // namespace jfrview
