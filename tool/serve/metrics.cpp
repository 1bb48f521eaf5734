#include "tool/serve/metrics.h"

#include <set>

#include <absl/strings/str_replace.h>

#include "base/text.h"

namespace jfrview {
namespace {

constexpr std::string_view kStatesOfThreads[] = {"running", "io",    "lock", "pool",
                                                 "future",  "sleep", "idle"};

struct SignMetric {
  std::string_view name;
  std::string_view column;
  std::string_view help;
  // It is recorded seldom, and holds until the next time.
  bool lasts = false;
};

constexpr SignMetric kSignMetrics[] = {
    {"cpu_usage_cores", "cpu", "The cores that the JVM has used, over the last minute."},
    {"cpu_limit_cores", "cpuLimit", "The cores that the JVM may use.", true},
    {"heap_after_gc_bytes", "heap", "The heap in use after the last collection.", true},
    {"heap_limit_bytes", "heapLimit", "The maximum size of the heap.", true},
    {"gc_pause_ratio", "pauseShare", "The share of the last minute that GC pauses took."},
    {"allocation_bytes_per_second", "allocationRate",
     "The rate of allocation on the heap, over the last minute."},
    {"live_threads", "threads", "The platform threads of the JVM.", true}};

std::string Label(std::string_view name, std::string_view value) {
  return fmt::format(
      "{}=\"{}\"", name,
      absl::StrReplaceAll(Printable(RepairUtf8(value)), {{"\\", "\\\\"}, {"\"", "\\\""}}));
}

class MetricsText {
 public:
  explicit MetricsText(std::span<const Checkup> checkups) : checkups_(checkups) {}

  // `add_series` calls Add for one source that could be read.
  void Gauge(std::string_view name, std::string_view help,
             absl::FunctionRef<void(const Checkup&, const Triage&)> add_series) {
    Open(name, help);
    for (const Checkup& one : checkups_) {
      if (one.triage.ok()) add_series(one, *one.triage);
    }
  }

  void Open(std::string_view name, std::string_view help) {
    name_ = name;
    text_ += fmt::format("# HELP jfrview_{0} {1}\n# TYPE jfrview_{0} gauge\n", name, help);
  }

  // A value that is not known has no series, rather than a zero.
  void Add(const Checkup& checkup, const Value& value, std::string_view more_labels = "") {
    if (value.is_null()) return;
    text_ += fmt::format(
        "jfrview_{}{{{},{}{}{}}} {}\n", name_, Label("service", checkup.source.service),
        Label("source", checkup.source.word), more_labels.empty() ? "" : ",", more_labels,
        value.is_integer() ? std::to_string(value.integer()) : fmt::format("{}", value.real()));
  }

  std::string Take() && { return std::move(text_); }

 private:
  std::span<const Checkup> checkups_;
  std::string_view name_;
  std::string text_;
};

void AddThreadStates(const Checkup& checkup, MetricsText& out) {
  const std::vector<std::vector<Value>>& rows = checkup.thread_states.table.rows;
  if (rows.empty()) return;
  for (const std::string_view state : kStatesOfThreads) {
    const auto row = std::ranges::find(rows, state, [](const auto& one) { return one[0].text(); });
    out.Add(checkup, row != rows.end() ? (*row)[1] : Value::Integer(0), Label("state", state));
  }
}

void AddFindings(const Checkup& checkup, const Triage& triage, MetricsText& out) {
  const int64_t recent =
      triage.span ? triage.span->second - absl::ToInt64Nanoseconds(kRecentWindow) : INT64_MIN;
  // A rule can have several findings, and a series must not stand twice.
  std::set<std::pair<std::string_view, Severity>> found;
  for (const Finding& finding : triage.findings) {
    if (!finding.until || *finding.until >= recent) found.emplace(finding.rule, finding.severity);
  }
  for (const auto& [rule, severity] : found) {
    out.Add(checkup, Value::Integer(1),
            Label("rule", rule) + "," + Label("severity", NameOf(severity)));
  }
}

}  // namespace

std::string RenderMetrics(std::span<const Checkup> checkups) {
  MetricsText out(checkups);
  out.Open("up", "Whether the data of the source could be read and checked.");
  for (const Checkup& one : checkups) {
    // A JVM that `all` has met, and that was never to be read, is not down.
    if (one.source.lack.ok()) out.Add(one, Value::Integer(one.is_checked() ? 1 : 0));
  }
  out.Gauge("partial", "Whether some of the data is damaged, missing or late.",
            [&](const Checkup& one, const Triage&) {
              out.Add(one, Value::Integer(one.NotesOfPartial().empty() ? 0 : 1));
            });
  out.Gauge("data_age_seconds", "The age of the newest data of a running JVM.",
            [&](const Checkup& one, const Triage&) {
              if (one.age) out.Add(one, Value::Real(absl::ToDoubleSeconds(*one.age)));
            });
  for (const SignMetric& sign : kSignMetrics) {
    out.Gauge(sign.name, sign.help, [&](const Checkup& one, const Triage& triage) {
      const Value recent = one.recent_signs.ValueOf(sign.column);
      out.Add(one,
              recent.is_null() && sign.lasts ? triage.vital_signs.ValueOf(sign.column) : recent);
    });
  }
  out.Gauge("threads", "The threads in each state, at the end of the data.",
            [&](const Checkup& one, const Triage&) { AddThreadStates(one, out); });
  out.Gauge("finding", "1 for each finding of triage that goes on, or ended in the last minute.",
            [&](const Checkup& one, const Triage& triage) { AddFindings(one, triage, out); });
  out.Gauge("unchecked_rules", "The rules of triage whose events the recording lacks.",
            [&](const Checkup& one, const Triage& triage) {
              out.Add(one, Value::Unsigned(triage.rules - triage.rules_checked()));
            });
  return std::move(out).Take();
}

CheckOptions OptionsForMetrics(Request request) {
  return {.request = std::move(request),
          .contact = Preparation::Contact::kWhenOverdue,
          .with_recent = true};
}

}  // namespace jfrview
