#include "tool/pages/profiles_by_step.h"

#include <deque>

#include "views/run/make_profile.h"
#include "views/run/side_query.h"

namespace jfrview {
namespace {

// What a view counts, and by what. Tests compare each with its view.
struct SteppedView {
  std::string_view type;
  std::string_view name;
  std::string_view key;
  std::string_view from;
};

constexpr std::string_view kWorkingThreads = "THREAD_TIME() WHERE state != 'idle'";
// Queries that name the same columns of that table share one computation of it.
constexpr std::string_view kAllThreadsShared =
    "THREAD_TIME() WHERE TRUE OR site = entry OR pool = state";
constexpr std::string_view kWorkingThreadsShared =
    "THREAD_TIME() WHERE state != 'idle' AND (TRUE OR site = entry OR pool = state)";
// Without the agent's samples, the wall-clock graph is put together from all CPU samples, and its
// steps then take many times the memory of the graph.
constexpr uint64_t kMostBytesForWallSteps = 32 << 20;

// As the view slow-io groups them.
constexpr std::string_view kTargetAndSite =
    "COALESCE(place || CASE WHEN ports > 8 AND port >= 32768 THEN ':*' ELSE ':' || port END, "
    "place, 'N/A') || COALESCE(' from ' || site, '')";
constexpr std::string_view kCallsWithPorts =
    "(SELECT COALESCE(file, host) AS place, port, site, time, duration, "
    "COALESCE(host || COALESCE(site || '', ''), '') AS peer FROM IO_WAITS()) "
    "JOIN (SELECT COALESCE(host || COALESCE(site || '', ''), '') AS peer, "
    "COUNT(DISTINCT port) AS ports FROM IO_WAITS() GROUP BY 1) USING (peer)";

// The flame graph of each type comes first.
constexpr SteppedView kSteppedViews[] = {
    {"cpu", "flame-cpu", "stackTrace", "CPU_SAMPLES()"},
    {"cpu", "hot-methods", "TOP_FRAME(stackTrace)", "EXECUTION_SAMPLES()"},
    {"cpu", "hot-application-methods", "OWN_FRAME(stackTrace)", "CPU_SAMPLES()"},
    {"wall", "flame-wall", "stackTrace", kWorkingThreads},
    {"wall", "time-by-site", "site", kWorkingThreadsShared},
    {"wall", "time-by-entry", "entry", kWorkingThreadsShared},
    {"wall", kThreadStates, "state || ' ' || COALESCE(pool, '')", kAllThreadsShared},
    {"allocation", "flame-allocation", "stackTrace", "ALLOCATION_SAMPLES()"},
    {"allocation", "allocating-methods", "OWN_FRAME(stackTrace)", "ALLOCATION_SAMPLES()"},
    {"allocation", "allocation-by-site", "stackTrace.topVisibleFrame", "ALLOCATION_SAMPLES()"},
    {"allocation", "allocation-by-class", "class", "ALLOCATION_SAMPLES()"},
    {"allocation", "allocation-by-thread", "thread", "ALLOCATION_SAMPLES()"},
    {"native", "flame-native", "stackTrace", "NATIVE_ALLOCATION_SAMPLES()"},
    {"locks", "flame-locks", "stackTrace", "LOCK_WAITS()"},
    {"locks", "blocked-by-site", "COALESCE(site || '', 'N/A') || COALESCE(' on ' || class, '')",
     "LOCK_WAITS()"},
    {"io", "flame-io", "stackTrace", "IO_WAITS()"},
    {"io", "slow-io", kTargetAndSite, kCallsWithPorts},
    {"exceptions", "flame-exceptions", "stackTrace", "EXCEPTION_SAMPLES()"},
    {"exceptions", "exception-by-type", "class", "EXCEPTION_SAMPLES()"},
    {"exceptions", "exception-by-site", "stackTrace.topNotInitFrame", "EXCEPTION_SAMPLES()"}};

// It keeps the title and remarks of `model`.
StatusOr<View> ViewByStep(const SteppedView& stepped, View model) {
  const bool has_samples = stepped.from.ends_with("SAMPLES()");
  const bool is_flame = model.group == kFlameGroup;
  std::string_view truncated = has_samples ? "stackTrace.truncated" : "truncated";
  if (!is_flame) truncated = "FALSE";
  model.recipes.resize(1);
  ASSIGN_OR_RETURN(
      model.recipes.front().query,
      ParseBuiltin(fmt::format(
          "SELECT {} AS name, {} AS cut, SUM({}) AS amount, {} AS step FROM {} GROUP BY {}",
          stepped.key, truncated, has_samples ? "weight" : "duration",
          has_samples ? "BUCKET(endTime, WINDOW_STEP())" : "time", stepped.from,
          is_flame ? "1, 2, 4" : "1, 4")));
  if (is_flame) return model;
  model.recipes.front().remarks.clear();
  model.columns = {{.name = "name", .missing = model.columns.front().missing}};
  return model;
}

}  // namespace

StatusOr<std::vector<Profile>> ProfilesByStep(std::string_view type, Request request,
                                              const Catalog& catalog, const Source& source,
                                              Budget& budget) {
  request.flame_type = type;
  Question question = Question::ForProfile(std::move(request), catalog);
  const bool has_flame_steps = type != "wall" || !source.samples.chunks.empty() ||
                               SizeOfChunks(source.recording.chunks) <= kMostBytesForWallSteps;
  const View no_view{.name = std::string(kThreadStates), .columns = {{}}};
  std::deque<View> views;
  for (const SteppedView& stepped : kSteppedViews) {
    if (stepped.type != type) continue;
    const View* model = stepped.name == kThreadStates ? &no_view : catalog.Find(stepped.name);
    const bool is_flame = stepped.name.starts_with("flame-");
    if (model->group == kUserGroup ||
        (is_flame && (model != question.views.front() || !has_flame_steps)))
      continue;
    ASSIGN_OR_RETURN(views.emplace_back(), ViewByStep(stepped, *model));
    (is_flame ? question.views.front() : question.views.emplace_back()) = &views.back();
  }
  StatusOr<std::vector<Profile>> profiles = MakeProfiles(question, source, {budget});
  if (IsDataError(profiles.status()) && !question.request.compare.empty()) {
    const Note why = {NoteCode::kCompared,
                      fmt::format("This is not compared: {}", PrintableMessage(profiles.status()))};
    question.request.compare.clear();
    profiles = MakeProfiles(question, source, {budget});
    if (profiles.ok()) profiles->front().notes.push_back(why);
  }
  for (size_t i = 1; profiles.ok() && i < profiles->size(); ++i)
    (*profiles)[i].type = question.views[i]->name;
  return profiles;
}

}  // namespace jfrview
