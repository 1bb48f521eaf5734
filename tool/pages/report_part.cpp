#include "tool/pages/report_part.h"

#include <map>
#include <numeric>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "base/lists.h"
#include "base/parallel.h"
#include "tool/pages/flame_page.h"
#include "tool/pages/html.h"
#include "tool/pages/html_table.h"
#include "tool/pages/html_triage.h"
#include "tool/pages/thread_lanes.h"
#include "views/render/json_format.h"

namespace jfrview {
namespace {

// For a part that has nothing to show.
std::string HtmlAbsence(std::string_view title, const Notes& notes) {
  std::string why;
  for (const Note& note : notes) why += " " + note.message;
  return fmt::format("<p class=\"absent quiet\"><b>{}.</b>{}</p>\n", HtmlText(title),
                     HtmlText(why));
}

class PartRenderer {
 public:
  PartRenderer(const ReportPart& part, size_t room)
      : part_(part), content_(part.content), axis_(content_.window, part.zone), room_(room) {}

  // First without the data of its profiles, which then get the room that is left.
  std::string Render() {
    FitData(room_ - std::min(room_, Html().size() + kRoomForCoarseNotes));
    return Html();
  }

 private:
  static constexpr size_t kRoomForCoarseNotes = 1000;

  // Each gets an equal share at least, and what the small ones leave goes to the large.
  void FitData(size_t room) {
    std::vector<const Profile*> all;
    for (const auto* profiles : {&content_.profiles, &content_.series}) {
      for (const Profile& profile : *profiles) {
        if (!profile.stacks.empty()) all.push_back(&profile);
      }
    }
    for (const Profile* profile : all) data_[profile];
    const auto render = [&](const Profile* profile, size_t most) {
      data_.at(profile) = RenderProfileData(*profile, content_.own_code, &axis_, most);
    };
    InOrder order(all.size(), all.size() + 1);
    order
        .Run(content_.processors,
             [&] {
               while (const std::optional<size_t> i = order.Next()) render(all[*i], room);
             })
        .IgnoreError();
    StableSortBy(all, [&](const Profile* profile) { return data_.at(profile).html.size(); });
    for (size_t i = 0; i < all.size(); ++i) {
      const size_t share = room / (all.size() - i);
      if (data_.at(all[i]).html.size() > share) render(all[i], share);
      room -= std::min(room, data_.at(all[i]).html.size());
    }
  }

  ProfileData DataOf(const Profile& profile) const {
    const auto found = data_.find(&profile);
    return found != data_.end() ? found->second : ProfileData();
  }

  // report.js shows the panel of the tab that is pressed.
  std::string FlameGraphs() const {
    std::string tabs;
    std::string panels;
    std::string absent;
    for (const Profile& profile : content_.profiles) {
      if (profile.stacks.empty()) {
        absent += HtmlAbsence(profile.title, profile.notes);
        continue;
      }
      const bool is_first = tabs.empty();
      tabs += fmt::format(R"(<button aria-pressed="{}" aria-controls="flame-{}">{}</button>)",
                          is_first, profile.type, HtmlText(profile.title));
      panels += fmt::format(
          "<div id=\"flame-{}\"{}>{}{}</div>\n", profile.type, is_first ? "" : " hidden",
          RenderFlameGraph(profile.type, DataOf(profile)), HtmlNotes(profile.notes));
    }
    if (tabs.empty()) return absent;
    return fmt::format(R"(<div class="card"><div class="tabs">{}</div>{}</div>{})", tabs, panels,
                       absent);
  }

  std::string Sheets(std::span<const Sheet> sheets) {
    std::string cards;
    std::string absent;
    for (const Sheet& sheet : sheets) {
      const auto series = std::ranges::find(content_.series, sheet.name, &Profile::type);
      // It can have only those of what it is compared with.
      const bool has_series = series != content_.series.end() && !series->stacks.empty();
      const bool is_absent = sheet.empty() && !has_series;
      std::string html = is_absent ? HtmlAbsence(sheet.FullTitle(), sheet.notes)
                                   : RenderHtmlTable(sheet, part_.zone);
      if (html.size() > room_for_tables_) {
        ++tables_left_out_;
        continue;
      }
      room_for_tables_ -= html.size();
      if (has_series) {
        Notes scaling = series->notes;
        std::erase_if(scaling, [](const Note& note) { return note.code != NoteCode::kRates; });
        html = RenderHtmlTable(sheet, part_.zone, HtmlNotes(scaling) + DataOf(*series).html);
      }
      (is_absent ? absent : cards) += html;
    }
    return fmt::format(R"(<div class="cards">{}</div>{})", cards, absent);
  }

  std::string Threads(std::string lanes) {
    const auto wall = std::ranges::find(content_.profiles, "wall", &Profile::type);
    if (wall != content_.profiles.end()) {
      lanes += R"(<p class="links scripted"><a href="#flamegraphs" data-flame="wall">)"
               "Where they spent their time: the wall-clock flame graph</a></p>";
    }
    return lanes + Sheets(content_.threads);
  }

  absl::Time BoundaryOf(int64_t step) const {
    return std::clamp(axis_.StartOf(step), absl::FromUnixNanos(content_.window.start),
                      absl::FromUnixNanos(content_.window.end));
  }

  std::string TimeOfBoundary(int64_t step) const {
    // `to` leaves out what ends just then, and the data's last event can.
    const bool is_last =
        step == axis_.steps() && content_.window.events.latest >= content_.window.end;
    return absl::FormatTime("%Y-%m-%dT%H:%M:%E*S%Ez",
                            BoundaryOf(step) + absl::Nanoseconds(is_last ? 1 : 0), part_.zone);
  }

  // The last has only its start.
  std::string StepsJson() const {
    std::vector<std::string> steps;
    for (int64_t step = 0; step <= axis_.steps(); ++step) {
      steps.push_back(fmt::format(R"({{"label":"{}","time":"{}","seconds":{}}})",
                                  axis_.FormatTime(BoundaryOf(step)), TimeOfBoundary(step),
                                  step < axis_.steps() ? axis_.SecondsIn(step) : 0));
    }
    return HtmlJson("steps", fmt::format("[{}]", absl::StrJoin(steps, ",")));
  }

  Notes NotesOfWhole() const {
    Notes notes = content_.notes;
    std::vector<std::string_view> coarse;
    for (const auto* profiles : {&content_.profiles, &content_.series}) {
      for (const Profile& profile : *profiles) {
        if (DataOf(profile).is_coarse) coarse.push_back(profile.type);
      }
    }
    if (!coarse.empty()) {
      notes.insert(notes.begin(),
                   {NoteCode::kLimit, fmt::format("To keep this file under 5 MB, the narrowest "
                                                  "frames or rows of these are merged: {}.",
                                                  absl::StrJoin(coarse, ", "))});
    }
    if (tables_left_out_ != 0) {
      notes.insert(
          notes.begin(),
          {NoteCode::kLimit,
           fmt::format("To keep this file under 5 MB, {} tables are left out.", tables_left_out_)});
    }
    return notes;
  }

  std::string Html() {
    room_for_tables_ = room_ / 5;
    tables_left_out_ = 0;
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
    const Triage& triage = content_.triage;
    const absl::TimeZone& zone = part_.zone;
    TimeCharts charts = RenderTimeCharts(content_.timeline, content_.window, triage.findings, zone);
    std::string lanes =
        RenderThreadLanes(content_.thread_states, content_.window, triage.findings, zone);
    if (!lanes.empty()) charts.drawn.push_back({"threads", "Threads"});
    add("Findings",
        RenderHtmlFindings(triage, {axis_, charts.drawn, content_.profiles}, room_ / 6, zone));
    add("Timeline", charts.html);
    add("Threads", Threads(std::move(lanes)));
    add("Flame graphs", FlameGraphs());
    for (const ReportContent::Section& section : content_.sections)
      add(section.title, Sheets(section.sheets));
    std::string span = FormatSpan({content_.window.start, content_.window.end}, zone);
    if (!part_.baseline.empty()) span += " · compared with " + HtmlText(part_.baseline);
    return FillAsset(
        "report_part.html",
        {{"{{span}}", span},
         {"{{baseline}}", HtmlText(part_.baseline)},
         {"{{compare}}", HtmlText(part_.compare)},
         {"{{notes}}", HtmlNotes(NotesOfWhole())},
         {"{{vital signs}}", RenderHtmlVitalSigns(triage.vital_signs, content_.baseline_signs)},
         {"{{links}}", links},
         {"{{sections}}", sections},
         {"{{from}}", TimeOfBoundary(0)},
         {"{{to}}", TimeOfBoundary(axis_.steps())},
         {"{{source}}", HtmlText(part_.source)},
         {"{{steps}}", StepsJson()}});
  }

  const ReportPart& part_;
  const ReportContent& content_;
  const TimeAxis axis_;
  const size_t room_;
  std::map<const Profile*, ProfileData> data_;
  size_t room_for_tables_ = 0;
  size_t tables_left_out_ = 0;
};

}  // namespace

std::string RenderReportPart(const ReportPart& part, size_t room) {
  return PartRenderer(part, room).Render();
}

}  // namespace jfrview
