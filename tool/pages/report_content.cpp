#include "tool/pages/report_content.h"

#include <algorithm>
#include <functional>
#include <map>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "base/lists.h"
#include "base/parallel.h"
#include "base/text.h"
#include "tool/pages/profiles_by_step.h"
#include "views/request/request_window.h"
#include "views/request/window_notes.h"
#include "views/run/make_profile.h"
#include "views/run/make_tables.h"
#include "views/triage/make_triage.h"

namespace jfrview {
namespace {

constexpr int kTopRows = 10;

constexpr std::pair<std::string_view, std::string_view> kViewsBySection[] = {
    {"Code", "hot-methods hot-application-methods hot-methods-by-thread vm-operations"},
    {"Memory",
     "allocating-methods allocation-by-site allocation-by-class allocation-by-thread gc-pauses"},
    {"Waiting", "time-by-site time-by-entry blocked-by-site latencies-by-type pinned-threads"},
    {"I/O",
     "slow-io socket-reads-by-host socket-writes-by-host file-reads-by-path file-writes-by-path"},
    {"Exceptions", "exception-by-type exception-by-site"},
    {"JVM", "jvm-information gc-configuration heap-configuration container-configuration"},
};

struct SectionPlan {
  std::string_view title;
  std::vector<std::string> views;
};

std::vector<SectionPlan> PlanSections(const Catalog& catalog, bool has_samples) {
  std::vector<SectionPlan> plans;
  for (const auto& [title, views] : kViewsBySection)
    plans.push_back({title, absl::StrSplit(views, ' ')});
  // It would take one more pass over all CPU samples, and say little.
  for (SectionPlan& plan : plans) {
    if (!has_samples) std::erase(plan.views, "time-by-entry");
  }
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
  // The thread samples have an age of their own, which matters only if they are stale.
  if (note.code == NoteCode::kAge && std::ranges::count(notes, note.code, &Note::code) != 0) return;
  note.message = Printable(note.message);
  AddIfNew(notes, std::move(note));
}

// Findings speak of cores, where the timeline has a share of all processors.
void ShowCores(const Table& cores, Sheet& timeline) {
  constexpr size_t kCpu = 1;
  constexpr std::string_view kAboutShare = " CPU is a share of all processors.";
  Column& column = timeline.table.columns[kCpu];
  column.label = "CPU, in Cores";
  column.type = {Kind::kNumber};
  for (std::vector<Value>& row : timeline.table.rows) {
    const auto found =
        std::ranges::find(cores.rows, row[0], [](const auto& one) { return one[0]; });
    row[kCpu] = found != cores.rows.end() ? Value::Real((*found)[1].real()) : Value();
  }
  for (Note& note : timeline.notes) absl::StrReplaceAll({{kAboutShare, ""}}, &note.message);
}

// A source fixes its chunks and its present when it is opened, so each pass gets the same window.
// Much of a pass runs on one thread, so the parts of the report are read side by side instead.
class ReportReader {
 public:
  ReportReader(Request request, const Catalog& catalog, Source source, const Budget& budget)
      : request_(std::move(request)),
        catalog_(catalog),
        source_(std::move(source)),
        progress_(budget) {}

  StatusOr<ReportContent> Read() && {
    RETURN_IF_ERROR(FindWindow());
    std::vector<std::vector<Profile>> by_type(kProfileTypes.size());
    // One after the other, since each can take most of the memory.
    const auto read_profiles = [&](size_t first, size_t end) {
      for (size_t i = first; i < end; ++i) {
        ASSIGN_OR_RETURN(by_type[i],
                         ProfilesByStep(kProfileTypes[i], request_, catalog_, source_, budget_));
      }
      return OkStatus();
    };
    constexpr size_t kLargeTypes = 4;
    const std::vector<std::function<Status(Notes&)>> parts = {
        [this](Notes& notes) { return ReadTimeline(notes); },
        [&](Notes&) { return read_profiles(0, kLargeTypes); },
        [this](Notes& notes) { return ReadSections(notes); },
        [this](Notes& notes) { return ReadTriage(notes); },
        [this](Notes& notes) { return ReadThreads(notes); },
        [&](Notes&) { return read_profiles(kLargeTypes, by_type.size()); }};
    InOrder order(parts.size(), parts.size());
    content_.processors = std::exchange(source_.threads, 1);
    RETURN_IF_ERROR(order.Run(content_.processors, [&] {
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
    for (std::vector<Profile>& profiles : by_type) {
      content_.profiles.push_back(std::move(profiles.front()));
      for (Profile& table : std::span(profiles).subspan(1))
        (table.type == kThreadStates ? content_.thread_states : content_.series.emplace_back()) =
            std::move(table);
    }
    // Only other profilers record these.
    std::erase_if(content_.profiles, [](const Profile& profile) {
      return profile.stacks.empty() && (profile.type == "wall" || profile.type == "native");
    });
    const auto is_said = [&](const Note& note) {
      return note.code == NoteCode::kAge || IsIn(content_.notes, note);
    };
    for (Profile& profile : content_.profiles) std::erase_if(profile.notes, is_said);
    std::erase_if(content_.thread_states.notes, [&](const Note& note) {
      return is_said(note) || note.code == NoteCode::kCompared;
    });
    if (request_.show_secrets)
      content_.notes.push_back({NoteCode::kSecrets, "Secrets are not masked in this report."});
    return std::move(content_);
  }

 private:
  Status FindWindow() {
    ASSIGN_OR_RETURN(const WindowLimits limits,
                     LimitsOfView(request_, source_.recording, {source_.live_now, source_.zone}));
    content_.window = ChooseWindow(source_.recording.chunks, limits);
    if (content_.window.chunks.empty())
      return DataError("the window has no data. {}",
                       DescribeCoverage(source_.recording, source_.zone));
    // Thread samples can reach further than the recording, and must still have its steps.
    request_.step = StepOf(content_.window);
    ASSIGN_OR_RETURN(content_.own_code, OwnCodeOf(request_, source_, budget_));
    return OkStatus();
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
    const std::vector<SectionPlan> plans = PlanSections(catalog_, !source_.samples.chunks.empty());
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
    ASSIGN_OR_RETURN(Question question, QuestionFor("timeline", 0));
    const View* cores = catalog_.Find("cores-used");
    if (question.views.front()->group != kUserGroup && cores->group != kUserGroup)
      question.views.push_back(cores);
    ASSIGN_OR_RETURN(std::vector<Sheet> sheets, ReadSheetsOf(question, notes));
    Sheet& sheet = content_.timeline = std::move(sheets.front());
    if (sheets.size() > 1 && !sheets.back().empty()) ShowCores(sheets.back().table, sheet);
    if (sheet.empty() || sheet.table.columns.front().type.kind == Kind::kTimestamp)
      return OkStatus();
    return UsageError("the view timeline must give a time in its first column");
  }

  Status ReadThreads(Notes& notes) {
    constexpr int kThreadRows = 20;
    for (const char* view : {"blockers", "threads"}) {
      ASSIGN_OR_RETURN(const Question question, QuestionFor(view, kThreadRows));
      ASSIGN_OR_RETURN(std::vector<Sheet> sheets, ReadSheetsOf(question, notes));
      content_.threads.push_back(std::move(sheets.front()));
    }
    return OkStatus();
  }

  Status ReadBaselineSigns() {
    ASSIGN_OR_RETURN(Question question, QuestionFor(kVitalSignsView, 1));
    // Its times are others.
    question.request.from = question.request.to = std::nullopt;
    ASSIGN_OR_RETURN(Tables tables, MakeTables(question, *source_.baseline, {budget_}));
    content_.baseline_signs = std::move(tables.sheets.front());
    return OkStatus();
  }

  Status ReadTriage(Notes& notes) {
    if (source_.baseline != nullptr) RETURN_IF_ERROR(ReadBaselineSigns());
    ASSIGN_OR_RETURN(const Question question, TriageOfReport(request_, catalog_));
    ASSIGN_OR_RETURN(content_.triage, MakeTriage(question, source_, {budget_}));
    for (Note& note : std::exchange(content_.triage.notes, {})) {
      Notes& place = note.code == NoteCode::kUnchecked ? content_.triage.notes : notes;
      AddNewNote(std::move(note), place);
    }
    return OkStatus();
  }

  Request request_;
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
  request.step.reset();
  ASSIGN_OR_RETURN(Question question, Question::Resolve(std::move(request), catalog));
  question.wants_backing = true;
  return question;
}

std::vector<Notes*> ReportContent::AllNotes() {
  std::vector<Notes*> all = {&notes, &triage.notes, &timeline.notes, &thread_states.notes};
  for (Sheet& sheet : threads) all.push_back(&sheet.notes);
  for (Finding& finding : triage.findings) {
    if (finding.backing != nullptr) all.push_back(&finding.backing->notes);
  }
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
