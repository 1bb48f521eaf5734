#include "tool/pages/report_page.h"

#include "tool/pages/assets.h"
#include "tool/pages/flame_page.h"
#include "tool/pages/html.h"
#include "tool/pages/html_table.h"

namespace jfrview {

std::string RenderReportPage(std::span<const ReportPart> parts, const Sheet& incidents,
                             std::string_view source) {
  // The styles, the scripts and the buttons.
  constexpr size_t kRoomForFrame = 120'000;
  constexpr size_t kRoomForIncidents = 100'000;
  std::string overview;
  for (Sheet some = incidents; !some.empty(); some.table.shown /= 2) {
    overview = RenderHtmlTable(some, parts.front().zone);
    if (overview.size() <= kRoomForIncidents) break;
  }
  size_t room = kLargestPage - kRoomForFrame - overview.size();
  std::string buttons;
  std::string shown;
  std::string others;
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string html = RenderReportPart(parts[i], room / (parts.size() - i));
    room -= std::min(room, html.size());
    if (parts.size() > 1)
      buttons +=
          fmt::format(R"(<button aria-pressed="{}">{}</button>)", i == 0, HtmlText(parts[i].label));
    if (i == 0) {
      shown = html;
    } else {
      others += fmt::format("<template>{}</template>\n", html);
    }
  }
  return FillAsset("report.html", {{"{{source}}", HtmlText(source)},
                                   {"{{incidents}}", overview},
                                   {"{{buttons}}", buttons},
                                   {"{{part}}", shown},
                                   {"{{other parts}}", others},
                                   {"{{version}}", JFRVIEW_VERSION},
                                   {"{{page.css}}", Asset("page.css")},
                                   {"{{report.css}}", Asset("report.css")},
                                   {"{{flame.js}}", FlameScripts()},
                                   {"{{span_tables.js}}", Asset("span_tables.js")},
                                   {"{{charts.js}}", Asset("charts.js")},
                                   {"{{report.js}}", Asset("report.js")}});
}

}  // namespace jfrview
