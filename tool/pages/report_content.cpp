#include "tool/pages/report_content.h"

#include <algorithm>
#include <functional>
#include <map>

#include <absl/strings/str_split.h>

#include "base/lists.h"
#include "base/parallel.h"
#include "base/text.h"
#include "views/request/request_window.h"
#include "views/request/window_notes.h"
#include "views/run/make_profile.h"
#include "views/run/make_tables.h"
#include "views/triage/make_triage.h"

namespace jfrview {
namespace {

constexpr int kTopRows = 10;
constexpr std::string_view kProfileTypes[] = {"cpu",   "wall", "allocation", "native",
                                              "locks", "io",   "exceptions"};

constexpr std::pair<std::string_view, std::string_view> kViewsBySection[] = {
    {"Code", "hot-methods hot-application-methods thread-cpu-load vm-operations"},
    {"Memory", "allocation-by-site allocation-by-class allocation-by-thread gc-pauses"},
    {"Waiting", "threads time-by-site blocked-by-site latencies-by-type pinned-threads"},
    {"I/O", "socket-reads-by-host socket-writes-by-host file-reads-by-path file-writes-by-path"},
    {"Exceptions", "exception-by-type exception-by-site"},
    {"JVM", "jvm-information gc-configuration heap-configuration container-configuration"},
};

struct SectionPlan {
  std::string_view title;
  std::vector<std::string> views;
};

std::vector<SectionPlan> PlanSections(const Catalog& catalog) {
  std::vector<SectionPlan> plans;
  for (const auto& [title, views] : kViewsBySection)
    plans.push_back({title, absl::StrSplit(views, ' ')});
  // One that replaces a built-in view is shown in its place.
  const Catalog builtin = Catalog::Builtin();
  SectionPlan own{"Your views"};
  for (const View* view : catalog.Views()) {
    if (view->group == kUserGroup && builtin.Find(view->name) == nullptr)
      own.views.push_back(view->name);
  }
  if (!own.views.empty()) plans.push_back(std::move(own));
  return plans;
}

void AddNewNote(Note note, Notes& notes) {
  note.message = Printable(note.message);
  AddIfNew(notes, std::move(note));
}

// A source fixes its chunks and its present when it is opened, so each pass gets the same window.
// Much of a pass runs on one thread, so the parts of the report are read side by side instead.
class ReportReader {
 public:
  ReportReader(const Request& request, const Catalog& catalog, Source source, const Budget& budget)
      : request_(request), catalog_(catalog), source_(std::move(source)), progress_(budget) {}

  StatusOr<ReportContent> Read() && {
    RETURN_IF_ERROR(FindWindow());
    std::vector<std::function<Status(Notes&)>> parts = {
        [this](Notes& notes) { return ReadTimeline(notes); },
        [this](Notes& notes) { return ReadSections(notes); },
        [this](Notes& notes) { return ReadTriage(notes); }};
    content_.profiles.resize(std::size(kProfileTypes));
    for (size_t i = 0; i < content_.profiles.size(); ++i)
      parts.emplace_back([this, i](Notes&) { return ReadProfile(i); });
    InOrder order(parts.size(), parts.size());
    content_.threads = std::exchange(source_.threads, 1);
    RETURN_IF_ERROR(order.Run(content_.threads, [&] {
      while (const std::optional<size_t> part = order.Next()) {
        Notes notes;
        Status status = parts[*part](notes);
        order.Finish(*part, [&, status, notes, done = *part + 1]() mutable {
          for (const Note& note : notes) AddNewNote(note, content_.notes);
          progress_.ReportProgress("Reading", done, parts.size());
          return std::move(status);
        });
      }
    }));
    // Only other profilers record these.
    std::erase_if(content_.profiles, [](const Profile& profile) {
      return profile.stacks.empty() && (profile.type == "wall" || profile.type == "native");
    });
    for (Profile& profile : content_.profiles)
      std::erase_if(profile.notes, [&](const Note& note) { return IsIn(content_.notes, note); });
    if (request_.show_secrets)
      content_.notes.push_back({NoteCode::kSecrets, "Secrets are not masked in this report."});
    return std::move(content_);
  }

 private:
  Status FindWindow() {
    ASSIGN_OR_RETURN(const WindowLimits limits,
                     LimitsOfView(request_, source_.recording, {source_.live_now, source_.zone}));
    content_.window = ChooseWindow(source_.recording.chunks, limits);
    if (!content_.window.chunks.empty()) return OkStatus();
    return DataError("the window has no data. {}",
                     DescribeCoverage(source_.recording, source_.zone));
  }

  StatusOr<Question> QuestionFor(std::string_view view, int limit) const {
    Request request = request_;
    request.view = view;
    request.limit = limit;
    request.compare.clear();
    return Question::Resolve(std::move(request), catalog_);
  }

  StatusOr<std::vector<Sheet>> ReadSheetsOf(const Question& question, Notes& notes) {
    ASSIGN_OR_RETURN(Tables tables, MakeTables(question, source_, {budget_}));
    AddAll(notes, tables.notes);
    return std::move(tables.sheets);
  }

  // The views whose window is chosen from the same chunks share one pass.
  Status ReadSections(Notes& notes) {
    std::map<Question::SampleUse, std::pair<Question, std::vector<Sheet*>>> passes;
    const std::vector<SectionPlan> plans = PlanSections(catalog_);
    content_.sections.resize(plans.size());
    for (size_t i = 0; i < plans.size(); ++i) {
      ReportContent::Section& section = content_.sections[i];
      section.title = plans[i].title;
      section.sheets.resize(plans[i].views.size());
      for (size_t j = 0; j < section.sheets.size(); ++j) {
        ASSIGN_OR_RETURN(const Question question, QuestionFor(plans[i].views[j], kTopRows));
        auto& [all, places] = passes[question.UseOfSamples()];
        if (places.empty()) all = question;
        if (!places.empty()) AddAll(all.views, question.views);
        places.push_back(&section.sheets[j]);
      }
    }
    for (const auto& [use, pass] : passes) {
      ASSIGN_OR_RETURN(std::vector<Sheet> sheets, ReadSheetsOf(pass.first, notes));
      for (size_t i = 0; i < sheets.size(); ++i) *pass.second[i] = std::move(sheets[i]);
    }
    return OkStatus();
  }

  Status ReadTimeline(Notes& notes) {
    ASSIGN_OR_RETURN(const Question question, QuestionFor("timeline", 0));
    ASSIGN_OR_RETURN(std::vector<Sheet> sheets, ReadSheetsOf(question, notes));
    content_.timeline = std::move(sheets.front());
    const Sheet& sheet = content_.timeline;
    if (sheet.empty() || sheet.table.columns.front().type.kind == Kind::kTimestamp)
      return OkStatus();
    return UsageError("the view timeline must give a time in its first column");
  }

  Status ReadTriage(Notes& notes) {
    ASSIGN_OR_RETURN(const Question question, TriageOfReport(request_, catalog_));
    ASSIGN_OR_RETURN(content_.triage, MakeTriage(question, source_, {budget_}));
    for (Note& note : std::exchange(content_.triage.notes, {})) {
      Notes& place = note.code == NoteCode::kUnchecked ? content_.triage.notes : notes;
      AddNewNote(std::move(note), place);
    }
    return OkStatus();
  }

  Status ReadProfile(size_t place) {
    Request request = request_;
    request.flame_type = kProfileTypes[place];
    request.compare.clear();
    ASSIGN_OR_RETURN(content_.profiles[place],
                     MakeProfile(Question::ForProfile(request, catalog_), source_, {budget_}));
    return OkStatus();
  }

  const Request& request_;
  const Catalog& catalog_;
  Source source_;
  const Budget& progress_;
  // The parts report no progress of their own.
  Budget budget_ = progress_.WithoutProgress();
  ReportContent content_;
};

}  // namespace

StatusOr<Question> TriageOfReport(Request request, const Catalog& catalog) {
  if (catalog.Find(kTriageView) != nullptr)
    return UsageError(
        "one of your own views is named triage, and hides the built-in triage. Rename it");
  request.view = kTriageView;
  request.thread = request.stack = "";
  return Question::Resolve(std::move(request), catalog);
}

std::vector<Notes*> ReportContent::AllNotes() {
  std::vector<Notes*> all = {&notes, &triage.notes, &timeline.notes};
  for (Profile& profile : profiles) all.push_back(&profile.notes);
  for (Section& section : sections) {
    for (Sheet& sheet : section.sheets) all.push_back(&sheet.notes);
  }
  return all;
}

StatusOr<ReportContent> MakeReportContent(const Request& request, const Catalog& catalog,
                                          const Source& source, Budget& budget) {
  return ReportReader(request, catalog, source, budget).Read();
}

}  // namespace jfrview
