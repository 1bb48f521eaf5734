#include "views/request/question.h"

#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include "base/lists.h"
#include "query/decode/schema.h"
#include "query/decode/state_events.h"

namespace jfrview {
namespace {

bool Names(const Request& request, std::string_view name) {
  return !request.query && absl::EqualsIgnoreCase(request.view, name);
}

bool NamesBuiltin(const Request& request, std::string_view name, const Catalog& catalog) {
  return Names(request, name) && catalog.Find(name) == nullptr;
}

StatusOr<Question> ResolveFlame(Request request, const Catalog& catalog) {
  // A stack takes some kB, and a reply is held in memory whole.
  constexpr int kDefaultStacks = 5000;
  const bool is_table = request.format != Format::kText && request.format != Format::kCollapsed;
  if (!is_table && !request.limit) request.limit = kDefaultStacks;
  Question question = Question::ForProfile(std::move(request), catalog);
  if (is_table) question.kind = Question::Kind::kView;
  return question;
}

bool HasTable(const View* rule, bool TableSource::* kind) {
  bool has = false;
  ForEachRelation(rule->recipes.front().query, [&](const Relation& relation) {
    has |= relation.table_source != nullptr && relation.table_source->*kind;
  });
  return has;
}

bool NeedsBaseline(const View* rule) { return HasTable(rule, &TableSource::is_baseline); }

// Only by the whole name, since an application can have an event called Incident too.
void AddHistoryUse(std::string_view name, Question::HistoryUse& use) {
  if (name.starts_with("jfrview.History")) {
    use.has_minutes = true;
  } else if (name == "jfrview.Incident" || name == "jfrview.Finding") {
    use.has_incidents = true;
  } else {
    use.has_others = true;
  }
}

void AddHistoryUse(const Select& select, Question::HistoryUse& use) {
  for (const Relation& relation : select.from) {
    if (relation.table_source != nullptr && relation.table_source->is_history) continue;
    for (const Relation::EventName& event : relation.event_types) AddHistoryUse(event.name, use);
    for (const Select& inner : relation.queries) AddHistoryUse(inner, use);
  }
}

void ResolveHistory(Question& question) {
  Request& request = question.request;
  const bool compares = !request.compare.empty();
  // Not the last 10 minutes, as of a running JVM's recording.
  if (!request.has_window())
    request.max_age =
        compares && !request.compares_with_source() ? absl::Hours(24) : absl::Hours(0);
  if (!compares || question.views.size() != 1 || question.views.front()->group == kUserGroup ||
      question.views.front()->name != kHistoryView)
    return;
  // Steps of time have no counterparts.
  question.views.clear();
  for (const char* part : {"signs", "cpu", "waiting", "allocation", "exceptions"})
    question.views.push_back(question.catalog->Find(fmt::format("history-{}", part)));
}

StatusOr<Question> ResolveTriage(Request request, const Catalog& catalog) {
  if (!request.thread.empty() || !request.stack.empty()) {
    return UsageError(
        "triage looks at the whole JVM, so it does not accept the options thread and stack");
  }
  request.view = kTriageView;
  Question question{Question::Kind::kTriage, std::move(request), &catalog, catalog.Rules()};
  if (question.request.compare.empty()) std::erase_if(question.views, NeedsBaseline);
  question.views.push_back(catalog.Find(kVitalSignsView));
  return question;
}

bool NamesSampleType(std::string_view name) {
  constexpr std::string_view kTypes[] = {"ThreadSample", "ThreadRound", "ProcessSample", "OwnCode",
                                         "OpenDescriptor"};
  return IsIn(kTypes, absl::StripPrefix(name, "jfrview."));
}

void PrepareFor(const Select& select, Preparation& preparation) {
  for (const Relation& relation : select.from) {
    // DEADLOCKS() is content with the agent's check, which is far cheaper than a thread dump.
    if (relation.table_source != nullptr && !relation.table_source->input.empty()) {
      preparation.inspect |= relation.table_source->needs_inspection;
      const ThreadTable table = relation.table_source->thread_table;
      preparation.sample_threads |= table > ThreadTable::kProcess;
      preparation.needs_all_threads |=
          table == ThreadTable::kThreads || table == ThreadTable::kBlockers;
      continue;
    }
    for (const Relation::EventName& event : relation.event_types)
      preparation.Add(PreparationForEvent(event.name));
    for (const Select& inner : relation.queries) PrepareFor(inner, preparation);
  }
}

}  // namespace

StatusOr<Question> Question::Resolve(Request request, const Catalog& catalog) {
  if (request.finds_roots && !Names(request, kHeapGrowthView))
    return UsageError("the option roots can only be used with the view {}", kHeapGrowthView);
  if (NamesBuiltin(request, kFlameView, catalog)) return ResolveFlame(std::move(request), catalog);
  if (request.format == Format::kCollapsed || request.flame_type) {
    return UsageError("{} can only be used with the view flame",
                      request.flame_type ? "the option type" : "the format collapsed");
  }
  if (NamesBuiltin(request, kTriageView, catalog))
    return ResolveTriage(std::move(request), catalog);
  Question question{.catalog = &catalog};
  if (request.query) {
    question.kind = Kind::kStatement;
    ASSIGN_OR_RETURN(question.statement, ParseStatement(*request.query));
  } else if (Names(request, "all-views")) {
    question.kind = Kind::kAllViews;
    question.views = catalog.InReportOrder();
  } else if (const View* view = catalog.Find(request.view)) {
    question.views = {view};
  } else if (Names(request, "all-events")) {
    question.kind = Kind::kAllEvents;
  } else {
    question.kind = request.view == "types" ? Kind::kTypes : Kind::kEvents;
  }
  question.request = std::move(request);
  if (question.UseOfHistory().any()) ResolveHistory(question);
  return question;
}

bool ReadsHistory(const View* rule) { return HasTable(rule, &TableSource::is_history); }

Question::HistoryUse Question::UseOfHistory() const {
  HistoryUse use;
  if (kind == Kind::kEvents) AddHistoryUse(request.view, use);
  if (statement) AddHistoryUse(statement->select, use);
  if (kind != Kind::kView) return use;
  for (const View* view : views) AddHistoryUse(view->recipes.front().query, use);
  return use;
}

Question Question::ForProfile(Request request, const Catalog& catalog) {
  request.view = kFlameView;
  const View* view = catalog.Find(kFlameView);
  if (view == nullptr) view = catalog.Find("flame-" + request.flame_type.value_or("cpu"));
  return {Kind::kProfile, std::move(request), &catalog, {view}};
}

std::vector<std::string> Question::EventTypes() const {
  if (kind == Kind::kEvents) return {request.view};
  if (statement && statement->form == Statement::Form::kSelect)
    return EventNamesIn(statement->select);
  std::vector<std::string> names;
  for (const View* view : views) {
    for (const View::Recipe& recipe : view->recipes) AddAll(names, EventNamesIn(recipe.query));
  }
  return names;
}

Question::SampleUse Question::UseOfSamples() const {
  const std::vector<std::string> names = EventTypes();
  if (names.empty()) return SampleUse::kAlso;
  if (std::ranges::all_of(names, NamesSampleType)) return SampleUse::kOnly;
  // The JDK's views that count all events keep its figures.
  const bool is_named = (views.empty() && std::ranges::any_of(names, IsPattern)) ||
                        (kind != Kind::kAllViews && std::ranges::any_of(names, NamesSampleType));
  return is_named ? SampleUse::kAlso : SampleUse::kNone;
}

Preparation Question::NeededPreparation() const {
  if (UseOfHistory().any()) return {.only_history = true};
  Preparation preparation{.find_roots = request.finds_roots,
                          .inspect = kind == Kind::kTriage,
                          .only_threads = UseOfSamples() == SampleUse::kOnly};
  for (const View* view : views) {
    // The built-in rules are content with an inspection.
    if (kind == Kind::kTriage && view->group != kUserGroup) continue;
    for (const View::Recipe& recipe : view->recipes) PrepareFor(recipe.query, preparation);
  }
  if (!views.empty()) return preparation;
  if (kind == Kind::kEvents) preparation.Add(PreparationForEvent(request.view));
  if (statement && statement->form == Statement::Form::kSelect)
    PrepareFor(statement->select, preparation);
  // Those are in the recording anyway, and SQL about them must not add to them.
  preparation.close_chunk = preparation.emit_old_objects = false;
  return preparation;
}

bool AsksForStatus(const Request& request, const Catalog& catalog) {
  return NamesBuiltin(request, "status", catalog);
}

Preparation PreparationForEvent(std::string_view name) {
  const auto is = [&](std::string_view type) {
    return absl::EqualsIgnoreCase(absl::StripPrefix(name, "jdk."), type);
  };
  return {.close_chunk = StateEventOf(name) == StateEvent::kAtChunkEnd && !is("SystemProcess"),
          .emit_old_objects = is("OldObjectSample"),
          .dump_threads = is("ThreadDump"),
          .read_environment = is("InitialEnvironmentVariable") || is("InitialSystemProperty"),
          .list_processes = is("SystemProcess"),
          .sample_threads = NamesSampleType(name)};
}

}  // namespace jfrview
