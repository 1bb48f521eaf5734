#include "views/run/run_views.h"

#include <algorithm>
#include <deque>
#include <map>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_join.h>

#include "base/clock_time.h"
#include "base/lists.h"
#include "base/units.h"
#include "query/decode/state_events.h"
#include "query/execute.h"
#include "query/plan/planner.h"
#include "query/sql/sql_parser.h"
#include "views/catalog/catalog.h"
#include "views/request/request_window.h"
#include "views/request/window_notes.h"
#include "views/result/row_text.h"
#include "views/run/event_settings.h"
#include "views/run/sampling_notes.h"
#include "views/run/sheet_styles.h"
#include "views/run/side_query.h"

namespace jfrview {
namespace {

bool ReadsStateEvents(const Select& query) {
  return std::ranges::any_of(EventNamesIn(query), [](const std::string& name) {
    return StateEventOf(name) != StateEvent::kNo;
  });
}

// Gives whether they say why the sheet is empty.
bool AddThreadNotes(const Select& query, bool is_view, Sheet& sheet) {
  bool is_snapshot = false;
  ForEachRelation(query, [&](const Relation& relation) {
    if (relation.table_context == nullptr) return;
    for (const Note& note : relation.table_context->notes) AddIfNew(sheet.notes, note);
    is_snapshot |= IsIn(std::array{ThreadTable::kThreads, ThreadTable::kBlockers},
                        relation.table_source->thread_table);
  });
  const Table& table = sheet.table;
  // Unlike a ranking, it looks like a list of all there is.
  if (is_view && is_snapshot && table.shown < table.rows.size()) {
    sheet.notes.push_back(
        {NoteCode::kLimit,
         fmt::format("Only the first {} of {} rows are shown. Use limit=0 to show them all.",
                     table.shown, table.rows.size())});
  }
  return std::ranges::any_of(sheet.notes, [](const Note& note) {
    return note.code == NoteCode::kNoEvents || note.code == NoteCode::kNoEventType;
  });
}

// Once for each row, if it names their columns.
void AddRemark(const std::string& text, const Table& rows, const absl::TimeZone& zone,
               Sheet& sheet) {
  const auto is_column = [&](std::string_view name) {
    return std::ranges::find(rows.columns, name, &Column::name) != rows.columns.end();
  };
  if (std::ranges::none_of(NamesInText(text), is_column))
    return sheet.notes.push_back({NoteCode::kRemark, text});
  const Sheet values = Sheet::Of("", "", rows.columns, rows.rows);
  for (size_t row = 0; row < rows.shown; ++row)
    AddIfNew(sheet.notes, {NoteCode::kRemark, RowText{values, row, zone}.Fill(text)});
}

Note LossNote(const Table& loss) {
  return {NoteCode::kLostEvents,
          fmt::format("Counts may be too low: Flight Recorder dropped {} of events in this window.",
                      FormatBytes(loss.rows.front().front().integer()))};
}

class ViewRunner {
 public:
  ViewRunner(const RunContext& context, TableBinder& binder)
      : context_(context),
        binder_(binder),
        sampling_(context, binder_),
        options_{.is_view = true,
                 .thread_pattern = context.request.thread,
                 .has_stack_pattern = !context.request.stack.empty(),
                 .now = context.source.live_now ? absl::ToUnixNanos(*context.source.live_now)
                                                : EndOfData(context.scan.recording().chunks),
                 .window_start = context.scan.window().start,
                 .window_end = context.scan.window().end,
                 .window_length = SaturatingCast(context.scan.window().SecondsCovered() * 1e9),
                 .window_step = context.request.step.value_or(StepOf(context.scan.window())),
                 .wants_amounts =
                     !context.request.compare.empty() && context.request.view != kTriageView} {}

  StatusOr<std::vector<Sheet>> Run(std::span<const View* const> unbound) {
    ASSIGN_OR_RETURN(const Select settings_query, ParseBuiltin(EventSettings::kQuery));
    RETURN_IF_ERROR(AddPlan(settings_query, {.is_view = true}));
    ASSIGN_OR_RETURN(const Select loss_query, ParseBuiltin("SELECT SUM(amount) FROM jdk.DataLoss"));
    const bool counts_loss = AddPlan(loss_query, {.is_view = true}).ok();
    for (Plan& plan : plans_) plan.is_companion = true;
    std::vector<const View*> views;
    for (const View* view : unbound) {
      ASSIGN_OR_RETURN(views.emplace_back(), Bound(*view));
    }
    for (const View* view : views) RETURN_IF_ERROR(view->rule ? AddRule(*view) : AddPlans(*view));
    if (!needed_types_.empty()) RETURN_IF_ERROR(AddSeenTypes());
    RETURN_IF_ERROR(ReadTables());

    const EventSettings settings(tables_.front(), context_.schema, context_.source);
    std::vector<Sheet> sheets(views.size());
    std::vector<size_t> outdated;
    for (size_t i = 0; i < views.size(); ++i) {
      const View& view = *views[i];
      if (IsOutdated(view)) {
        outdated.push_back(i);
        continue;
      }
      ASSIGN_OR_RETURN(sheets[i],
                       view.rule ? SheetOfRule(view, settings) : MakeSheet(view, settings));
      Describe(view, sheets[i]);
      if (!view.rule && counts_loss && TableOf(loss_query).newest)
        sheets[i].notes.push_back(LossNote(TableOf(loss_query)));
    }
    if (outdated.empty()) return sheets;
    tables_.clear();
    views.clear();
    for (const size_t i : outdated) views.push_back(unbound[i]);
    ASSIGN_OR_RETURN(std::vector<Sheet> again, ViewRunner(context_, binder_).Run(views));
    for (size_t i = 0; i < outdated.size(); ++i) sheets[outdated[i]] = std::move(again[i]);
    return sheets;
  }

 private:
  Status ReadTables() {
    std::deque<Select> looks;
    for (const Foresight::Look& look : binder_.open_looks()) {
      ASSIGN_OR_RETURN(looks.emplace_back(), ParseBuiltin(look.sql));
      // Another writer's events of a JDK's name can be of any shape.
      if (AddPlan(looks.back(), {.is_view = true}).ok())
        plans_.back().reads_whole_chunks = look.by_whole_chunks;
    }
    std::vector<const Plan*> plans;
    plans.reserve(plans_.size());
    for (const Plan& plan : plans_) plans.push_back(&plan);
    ASSIGN_OR_RETURN(tables_, Execute(plans, context_.scan, binder_.decoding(), context_.cache));
    std::vector<Table> seen;
    seen.reserve(looks.size());
    for (const Select& look : looks)
      seen.push_back(place_of_.contains(&look) ? std::move(TableOf(look)) : Table());
    for (const Select& look : looks) place_of_.erase(&look);
    return binder_.Settle(std::move(seen));
  }

  bool IsOutdated(const View& view) const {
    bool is_outdated = false;
    ForEachQuery(view, [&](const Select& query) { is_outdated |= binder_.IsOutdated(query); });
    return is_outdated;
  }

  void Describe(const View& view, Sheet& sheet) const {
    sheet.shows_dates = NeedsDates({options_.window_start, options_.window_end});
    sheet.has_jdk_layout = HasJdkLayout(view);
    sheet.is_incident_list = view.group == kDiagnosisGroup && view.name == "incidents";
    sheet.shows_dates |= sheet.is_incident_list;
    if (!sheet.has_jdk_layout) MarkIdentifiers(sheet);
    if (sheet.table.has_estimates && !view.rule) {
      sheet.notes.push_back(
          {NoteCode::kEstimate,
           "There are too many values to keep, so percentiles can be off by up to 0.1%."});
    }
  }

  // How the rows of the plan that was added last are kept.
  void ShapeRows(const View& view) {
    // The JDK measures all rows for the widths of its columns, also those past the limit.
    constexpr uint64_t kRowsMeasured = 10'000;
    const Request& request = context_.request;
    Plan& plan = plans_.back();
    if (request.limit) plan.limit = *request.limit == 0 ? UINT64_MAX : *request.limit;
    if (view.is_portable && HasJdkLayout(view)) plan.least_rows = kRowsMeasured;
    plan.is_unordered = !context_.needs_order && !plan.distinct;
    plan.may_spill = context_.may_spill && plan.parts.empty() && request.compare.empty() &&
                     !view.is_form && !view.has_sparklines && !view.is_wait_tree &&
                     view.group != kFlameGroup &&
                     std::ranges::none_of(view.columns, &ColumnStyle::is_below);
  }

  // The view itself, unless it has tables that depend on the data.
  StatusOr<const View*> Bound(const View& view) {
    bool is_needed = false;
    ForEachQuery(view, [&](const Select& query) { is_needed |= TableBinder::IsNeededFor(query); });
    if (!is_needed) return &view;
    Status status;
    ForEachQuery(bound_views_.emplace_back(view), [&](Select& query) {
      if (status.ok()) status = binder_.Bind(query);
    });
    RETURN_IF_ERROR(status);
    return &bound_views_.back();
  }

  Status AddCompanions(const Select& query) {
    for (const std::string& sql : sampling_.CompanionsOf(query)) {
      const auto [companion, is_new] = companions_.try_emplace(sql);
      if (!is_new) continue;
      ASSIGN_OR_RETURN(companion->second, ParseBuiltin(sql));
      RETURN_IF_ERROR(binder_.Bind(companion->second));
      RETURN_IF_ERROR(AddPlan(companion->second, options_));
    }
    return OkStatus();
  }

  Status AddPlan(const Select& query, const PlanOptions& options) {
    ASSIGN_OR_RETURN(Plan plan, MakePlan(query, context_.schema, options));
    place_of_[&query] = plans_.size();
    plans_.push_back(std::move(plan));
    return OkStatus();
  }

  Status AddPlans(const View& view) {
    const Request& request = context_.request;
    size_t frames = std::max(request.cell_height, 1);
    for (const ColumnStyle& style : view.columns) frames = std::max<size_t>(frames, style.height);
    if (IsForPrograms(request.format)) frames = kAllFrames;
    for (const View::Recipe& recipe : view.recipes) {
      PlanOptions options = options_;
      options.is_view = view.is_portable;
      options.frames_shown = frames;
      RETURN_IF_ERROR(AddPlan(recipe.query, options));
      ShapeRows(view);
      RETURN_IF_ERROR(AddCompanions(recipe.query));
      for (const View::Remark& remark : recipe.remarks) {
        if (remark.condition) RETURN_IF_ERROR(AddPlan(*remark.condition, options_));
      }
    }
    return OkStatus();
  }

  // Another writer's events of a JDK's name can be of any shape, and spoil only their own rules.
  Status AddRule(const View& view) {
    Status planned = AddPlan(view.recipes.front().query, options_);
    if (view.rule->unless) planned.Update(AddPlan(*view.rule->unless, options_));
    for (const Rule::Need& need : view.rule->needs) {
      if (need.condition) planned.Update(AddPlan(*need.condition, options_));
      for (const std::string& name : need.event_types) needed_types_.push_back({name});
    }
    if (planned.ok() || view.group == kUserGroup) return planned;
    place_of_.erase(&view.recipes.front().query);
    return OkStatus();
  }

  Status AddSeenTypes() {
    ASSIGN_OR_RETURN(seen_types_, ParseBuiltin("SELECT eventType FROM a GROUP BY 1"));
    seen_types_.from.front().event_types = needed_types_;
    return AddPlan(seen_types_, options_);
  }

  // It has a note if the rule could not be checked in full, with the reason.
  Sheet SheetOfRule(const View& view, const EventSettings& settings) {
    Sheet sheet{.name = view.name, .title = view.title};
    const auto doubt = [&](std::string reason) {
      if (!reason.empty()) sheet.notes.push_back({NoteCode::kUnchecked, std::move(reason)});
    };
    const Select& query = view.recipes.front().query;
    if (!place_of_.contains(&query)) {
      doubt("the events do not have the JDK's usual fields");
      return sheet;
    }
    sheet.table = std::move(TableOf(query));
    sheet.styles.resize(sheet.table.columns.size());
    for (const Rule::Need& need : view.rule->needs) {
      if (!need.condition) doubt(settings.WhyNotRecorded(need.event_types, TableOf(seen_types_)));
    }
    if (!sheet.notes.empty()) sheet.table.shown = 0;
    for (const Rule::Need& need : view.rule->needs) {
      if (need.condition && !HasRows(view, *need.condition)) doubt(need.reason);
    }
    if (view.rule->unless && !TableOf(*view.rule->unless).rows.empty()) sheet.notes.clear();
    if (view.group != kUserGroup) return sheet;
    // A slip in a name must not pass for health.
    for (const std::string& name : EventNamesIn(query)) {
      if (context_.schema.Matches(name).empty()) doubt("the recording has no event type " + name);
    }
    for (const Note& note : plans_[place_of_[&query]].notes) {
      if (note.code == NoteCode::kNoField)
        doubt(note.message.substr(0, note.message.find(". Did")));
    }
    return sheet;
  }

  Table& TableOf(const Select& query) { return tables_[place_of_[&query]]; }

  // A query of aggregates gives a row for no events. A view that did would show zeros as facts.
  bool HasRows(const View& view, const Select& query) {
    const Table& table = TableOf(query);
    return !table.rows.empty() && (table.newest || !view.is_portable);
  }

  StatusOr<Sheet> MakeSheet(const View& view, const EventSettings& settings) {
    const auto found =
        std::find_if(view.recipes.begin(), view.recipes.end(),
                     [&](const View::Recipe& one) { return HasRows(view, one.query); });
    const bool has_rows = found != view.recipes.end();
    const View::Recipe& recipe = has_rows ? *found : view.recipes.front();
    Sheet sheet{.name = view.name,
                .title = view.title,
                .is_form = view.is_form,
                .has_sparklines = view.has_sparklines,
                .is_wait_tree = view.is_wait_tree,
                .table = std::move(TableOf(recipe.query)),
                .query_text = recipe.text};
    RETURN_IF_ERROR(ApplyStyles(view, recipe.query, sheet));
    AddPlanNotes(view, plans_[place_of_[&recipe.query]], has_rows, sheet);
    const bool is_explained = AddThreadNotes(recipe.query, view.is_portable, sheet);
    if (!has_rows) {
      sheet.table.shown = 0;
      if (!is_explained) ExplainEmpty(view, settings, sheet.notes);
      if (view.group == kFlameGroup && !is_filtered())
        RETURN_IF_ERROR(sampling_.SuggestOtherTypes(recipe.query, sheet.notes));
      RETURN_IF_ERROR(sampling_.AddShortfall(sheet, recipe.query, settings));
      return sheet;
    }
    if (is_filtered() && !sheet.table.newest) sheet.notes.push_back(NoMatch());
    if (view.is_form) sheet.table.shown = std::min<size_t>(sheet.table.shown, 1);
    // A comparison goes by names alone.
    if (context_.request.compare.empty()) QualifyDuplicateNames(sheet.table);
    // The agent takes those when it is asked, whatever the settings say.
    const auto is_dump = [](const std::string& name) { return name.ends_with("ThreadDump"); };
    if (!sheet.table.newest || !std::ranges::all_of(EventNamesIn(recipe.query), is_dump))
      AddAll(sheet.notes, settings.SwitchedOff(recipe.query));
    const auto is_share = [](const Column& column) { return column.type.unit == Unit::kFraction; };
    const bool shows_shares = std::ranges::any_of(sheet.table.columns, is_share) ||
                              (view.group == kFlameGroup && !options_.wants_amounts);
    RETURN_IF_ERROR(sampling_.AddTo(
        sheet, recipe.query, shows_shares, settings,
        [this](const std::string& sql) -> const Table& { return TableOf(companions_.at(sql)); }));
    for (const View::Remark& remark : recipe.remarks) {
      if (!remark.condition) {
        sheet.notes.push_back({NoteCode::kRemark, remark.text});
      } else if (HasRows(view, *remark.condition)) {
        AddRemark(remark.text, TableOf(*remark.condition), context_.zone, sheet);
      }
    }
    const TimeRange range = context_.scan.window().events;
    if (const std::optional<int64_t> newest = sheet.table.newest;
        newest && !range.Contains(*newest) && ReadsStateEvents(recipe.query)) {
      const bool is_before = *newest < range.earliest;
      sheet.notes.push_back(
          {is_before ? NoteCode::kBeforeWindow : NoteCode::kAfterWindow,
           fmt::format("This was recorded at {}, {} the window.",
                       NameOfTime(*newest, context_.scan.recording(), context_.zone),
                       is_before ? "before" : "after")});
    }
    return sheet;
  }

  void ExplainEmpty(const View& view, const EventSettings& settings, Notes& notes) {
    Note why = settings.ExplainEmpty(view);
    // Without data, nobody knows what happened. The window's own note says so.
    if (why.code == NoteCode::kNoEvents && options_.window_start == 0 && options_.window_end == 0)
      return;
    notes.insert(notes.begin(),
                 is_filtered() && why.code == NoteCode::kNoEvents ? NoMatch() : std::move(why));
  }

  bool is_filtered() const {
    return !context_.request.thread.empty() || !context_.request.stack.empty();
  }

  Note NoMatch() const {
    const Request& request = context_.request;
    std::vector<std::string> wanted;
    if (!request.thread.empty())
      wanted.push_back(fmt::format("a thread named '{}'", request.thread));
    if (!request.stack.empty())
      wanted.push_back(fmt::format("a method named '{}' on its stack", request.stack));
    return {
        NoteCode::kNoMatch,
        fmt::format("None of the selected events in the window has {}. The pattern must match the "
                    "whole name, so use * for any text. Some events have no thread or stack. {}",
                    absl::StrJoin(wanted, " and "),
                    DescribeCoverage(context_.scan.recording(), context_.zone))};
  }

  // A built-in view names fields of many JDKs, so a missing one matters only if a column is empty.
  static void AddPlanNotes(const View& view, const Plan& plan, bool has_rows, Sheet& sheet) {
    for (const Note& note : plan.notes) {
      if (note.code == NoteCode::kNoField && view.group != kUserGroup) continue;
      AddIfNew(sheet.notes, note);
    }
    for (const Column& column : sheet.table.columns) {
      if (!has_rows || !view.is_portable || view.group == kUserGroup ||
          column.type.kind != Kind::kNull)
        continue;
      sheet.notes.push_back(
          {NoteCode::kNoField,
           fmt::format("The JDK or profiler that wrote the recording does not record '{}'.",
                       column.label)});
    }
  }

  const RunContext& context_;
  TableBinder& binder_;
  SamplingNotes sampling_;
  const PlanOptions options_;
  // Those that the rules need, and a query for which of them have events.
  std::vector<Relation::EventName> needed_types_;
  Select seen_types_;
  std::deque<View> bound_views_;
  // By their SQL.
  std::map<std::string, Select> companions_;
  std::deque<Plan> plans_;
  std::vector<Table> tables_;
  absl::flat_hash_map<const Select*, size_t> place_of_;
};

StatusOr<std::vector<Sheet>> BindAndRun(std::span<const View* const> views,
                                        const RunContext& context, bool may_guess) {
  TableBinder binder(context, may_guess);
  StatusOr<std::vector<Sheet>> sheets = ViewRunner(context, binder).Run(views);
  // A query can name a field that only the true sampler has.
  if (IsUsageError(sheets.status()) && !binder.open_looks().empty())
    return BindAndRun(views, context, false);
  if (sheets.ok() && context.request.verbose && binder.uses_own_code() && views.size() == 1) {
    sheets->front().notes.push_back(
        {NoteCode::kRemark, fmt::format("Own code is {}.", binder.decoding().own_code.Describe())});
  }
  return sheets;
}

}  // namespace

StatusOr<std::vector<Sheet>> RunViews(std::span<const View* const> views,
                                      const RunContext& context) {
  return BindAndRun(views, context, true);
}

}  // namespace jfrview
