#include "views/render/incident_list.h"

#include <absl/strings/ascii.h>

#include "base/text.h"
#include "views/result/row_text.h"

namespace jfrview {

Status RenderIncidentList(const Sheet& sheet, const absl::TimeZone& zone, std::string& out) {
  for (size_t i = 0; i < sheet.table.shown; ++i) {
    const RowText row{sheet, i, zone};
    const auto add = [&](std::string_view label, const std::string& text) {
      if (!text.empty()) out += fmt::format("{:10}{}\n", label, text);
    };
    out += '\n';
    add(absl::AsciiStrToUpper(row.Fill("{severity}")), row.Fill("{finding} ({rule})"));
    add("  When", row.Fill(row.Get("ongoing").first.is_true()
                               ? "{start}, and still going on when last seen at {end}"
                               : "{start}, until {end}"));
    add("  Who", row.Fill("[{responsible}]"));
    add("  Path", row.Fill("[{callPath}]"));
    add("  JVM", row.Fill("{service}, pid {pid}"));
    add("  Next", "jfrview triage " + Printable(ShellWord(row.Get("path").first.text())));
  }
  return OkStatus();
}

}  // namespace jfrview
