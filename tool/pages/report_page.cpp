#include "tool/pages/report_page.h"

#include <absl/strings/ascii.h>

#include "base/parallel.h"
#include "tool/pages/assets.h"
#include "tool/pages/flame_page.h"
#include "tool/pages/html.h"
#include "tool/pages/html_table.h"
#include "tool/pages/html_triage.h"
#include "tool/pages/time_charts.h"

namespace jfrview {
namespace {

// Five graphs of two trees each then take about 3 MB at most, besides their names.
constexpr size_t kMostNodesInReport = 25'000;

// For a part that has nothing to show.
std::string HtmlAbsence(std::string_view title, const Notes& notes) {
  std::string why;
  for (const Note& note : notes) why += " " + HtmlText(note.message);
  return fmt::format("<p class=\"absent quiet\"><b>{}.</b>{}</p>\n", HtmlText(title), why);
}

// report.js shows the panel of the tab that is pressed.
std::string HtmlFlameGraphs(std::span<const Profile> profiles, int threads) {
  std::string tabs;
  std::string panels;
  std::string absent;
  std::vector<std::string> graphs(profiles.size());
  InOrder order(profiles.size(), profiles.size());
  const auto render = [&] {
    while (const std::optional<size_t> i = order.Next()) {
      if (!profiles[*i].stacks.empty())
        graphs[*i] = RenderFlameGraph(profiles[*i], kMostNodesInReport);
    }
  };
  order.Run(threads, render).IgnoreError();
  for (const Profile& profile : profiles) {
    if (profile.stacks.empty()) {
      absent += HtmlAbsence(profile.title, profile.notes);
      continue;
    }
    const bool is_first = tabs.empty();
    tabs += fmt::format(R"(<button aria-pressed="{}" aria-controls="flame-{}">{}</button>)",
                        is_first, profile.type, HtmlText(profile.title));
    panels +=
        fmt::format("<div id=\"flame-{}\"{}>{}{}</div>\n", profile.type, is_first ? "" : " hidden",
                    graphs[&profile - profiles.data()], HtmlNotes(profile.notes));
  }
  if (tabs.empty()) return absent;
  return fmt::format(R"(<div class="card"><div class="tabs">{}</div>{}</div>{})", tabs, panels,
                     absent);
}

std::string HtmlSheets(std::span<const Sheet> sheets, const absl::TimeZone& zone) {
  std::string cards;
  std::string absent;
  for (const Sheet& sheet : sheets) {
    if (sheet.empty()) {
      absent += HtmlAbsence(sheet.FullTitle(), sheet.notes);
    } else {
      cards += RenderHtmlTable(sheet, zone);
    }
  }
  return fmt::format(R"(<div class="cards">{}</div>{})", cards, absent);
}

}  // namespace

std::string RenderReportPage(const ReportContent& content, std::string_view source,
                             const absl::TimeZone& zone) {
  std::string links;
  std::string sections;
  const auto add = [&](std::string_view title, std::string_view html) {
    std::string id;
    for (const char c : title) {
      if (absl::ascii_isalpha(c)) id += absl::ascii_tolower(c);
    }
    links += fmt::format(R"(<a href="#{}">{}</a>)", id, title);
    sections += fmt::format("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", id, title, html);
  };
  add("Findings", RenderHtmlFindings(content.triage, zone));
  add("Timeline",
      RenderTimeCharts(content.timeline, content.window, content.triage.findings, zone));
  add("Flame graphs", HtmlFlameGraphs(content.profiles, content.threads));
  for (const ReportContent::Section& section : content.sections)
    add(section.title, HtmlSheets(section.sheets, zone));
  return FillAsset("report.html",
                   {{"{{source}}", HtmlText(source)},
                    {"{{span}}", FormatSpan({content.window.start, content.window.end}, zone)},
                    {"{{notes}}", HtmlNotes(content.notes)},
                    {"{{vital signs}}", RenderHtmlVitalSigns(content.triage)},
                    {"{{links}}", links},
                    {"{{sections}}", sections},
                    {"{{version}}", JFRVIEW_VERSION},
                    {"{{page.css}}", Asset("page.css")},
                    {"{{report.css}}", Asset("report.css")},
                    {"{{flame.js}}", Asset("flame.js")},
                    {"{{report.js}}", Asset("report.js")}});
}

}  // namespace jfrview
