#include "views/run/sampling_notes.h"

#include <cmath>

#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "query/sql/sql_parser.h"
#include "query/values/value_format.h"
#include "views/request/window_notes.h"
#include "views/run/side_query.h"

namespace jfrview {
namespace {

// What a query is about comes first in it.
const Relation& SubjectOf(const Select& query) {
  const Relation& first = query.from.front();
  return first.queries.empty() ? first : SubjectOf(first.queries.front());
}

// Empty unless the query is about samples.
std::string SampleCountSql(const Select& query) {
  const Relation& subject = SubjectOf(query);
  if (subject.samples != nullptr) {
    return subject.samples->is_statistical
               ? fmt::format("SELECT COUNT(*) FROM {}()", subject.samples->name)
               : "";
  }
  if (subject.event_types.size() != 1) return "";
  const std::string name = "." + subject.event_types.front().name;
  for (const std::string_view type : {".ExecutionSample", ".NativeMethodSample", ".CPUTimeSample",
                                      ".ObjectAllocationSample", ".WallClockSample"}) {
    if (name.ends_with(type) && name.find('"') == std::string::npos)
      return fmt::format("SELECT COUNT(*) FROM \"{}\"", name.substr(1));
  }
  return "";
}

std::string CountText(int64_t count) { return FormatRoughly(static_cast<double>(count)); }

// A share of one half is the least certain. This is its confidence interval of 95%.
std::optional<Note> FewSamplesNote(int64_t samples) {
  constexpr int64_t kEnough = 1000;
  if (samples == 0 || samples >= kEnough) return std::nullopt;
  const double points = 98 / std::sqrt(static_cast<double>(samples));
  return Note{NoteCode::kFewSamples,
              fmt::format("This is from only {} sample{}, so a share can be off by up to {:.0f} "
                          "percentage points.",
                          samples, samples == 1 ? "" : "s", points)};
}

// Each once.
std::vector<const Relation*> SampleRelationsIn(const Select& query) {
  std::vector<const Relation*> relations;
  ForEachRelation(query, [&](const Relation& relation) {
    if (relation.sampler != nullptr &&
        std::ranges::count(relations, relation.samples, &Relation::samples) == 0)
      relations.push_back(&relation);
  });
  return relations;
}

std::string TimesSql(std::span<const std::string> types) {
  return "SELECT MIN(endTime), MAX(endTime), LAST(eventType) FROM " + absl::StrJoin(types, " | ");
}

}  // namespace

std::vector<std::string> SamplingNotes::CompanionsOf(const Select& query) const {
  std::vector<std::string> texts = {SampleCountSql(query)};
  for (const Relation* relation : SampleRelationsIn(query))
    texts.push_back(OtherSamplersSql(*relation));
  std::erase(texts, "");
  return texts;
}

Status SamplingNotes::AddTo(Sheet& sheet, const Select& query, bool shows_shares,
                            const EventSettings& settings, TableOfSql table_of) {
  Notes& notes = sheet.notes;
  for (const Relation* relation : SampleRelationsIn(query)) {
    const Sampler& sampler = *relation->sampler->sampler;
    if (!sampler.remark.empty()) notes.push_back({NoteCode::kSampler, std::string(sampler.remark)});
    if (sampler.carries_history && binder_.has_guessed_history()) {
      notes.push_back({NoteCode::kRemark,
                       "The first sample of some threads is left out of the allocated bytes, "
                       "because it may include memory that they allocated before the recording."});
    }
    if (const std::string sql = OtherSamplersSql(*relation); !sql.empty())
      RETURN_IF_ERROR(AddOtherSamplers(*relation, table_of(sql), notes));
  }
  RETURN_IF_ERROR(AddShortfall(sheet, query, settings));
  if (const std::string sql = SampleCountSql(query); !sql.empty()) {
    sheet.samples = table_of(sql).rows.front().front().integer();
    const std::string& type = SubjectOf(query).event_types.front().name;
    sheet.is_of_execution_samples = type == "jdk.ExecutionSample" || type == "ExecutionSample";
    if (std::optional<Note> few = FewSamplesNote(*sheet.samples); few && shows_shares)
      notes.push_back(*std::move(few));
  }
  return OkStatus();
}

Status SamplingNotes::SuggestOtherTypes(const Select& query, Notes& notes) {
  std::vector<std::string_view> types;
  std::vector<std::string> texts;
  for (const SampleTable& table : SampleTables()) {
    if (table.flame_type.empty() || !table.is_statistical || &table == SubjectOf(query).samples ||
        table.flame_type == context_.request.flame_type)
      continue;
    types.push_back(table.flame_type);
    texts.push_back(fmt::format("SELECT COUNT(*) FROM {}()", table.name));
  }
  ASSIGN_OR_RETURN(const std::vector<Table> counts, RunInWindow(texts));
  std::vector<std::string_view> present;
  for (size_t i = 0; i < types.size(); ++i) {
    if (counts[i].newest) present.push_back(types[i]);
  }
  if (!present.empty()) {
    notes.push_back({NoteCode::kRemark, fmt::format("The window has samples for type={}.",
                                                    absl::StrJoin(present, " and type="))});
  }
  return OkStatus();
}

std::string SamplingNotes::OtherSamplersSql(const Relation& relation) const {
  const std::vector<std::string> own = relation.sampler->sampler->EventTypes();
  std::vector<std::string> others;
  for (const Sampler& sampler : relation.samples->samplers) {
    if (sampler.is_stand_in || !sampler.condition.empty() || !sampler.shortfall.empty()) continue;
    for (const std::string& name : sampler.EventTypes()) {
      if (!IsIn(own, name) && !binder_.Declared({&name, 1}).empty()) AddIfNew(others, name);
    }
  }
  return others.empty() ? "" : TimesSql(others);
}

// Side by side they measure the same. One after the other, the answer lacks a part.
Status SamplingNotes::AddOtherSamplers(const Relation& relation, const Table& others,
                                       Notes& notes) {
  constexpr int64_t kLeastLoss = 5'000'000'000;
  if (!others.newest) return OkStatus();
  const std::vector<std::string> types = relation.sampler->sampler->EventTypes();
  ASSIGN_OR_RETURN(const std::vector<Table> found, RunInWindow(std::array{TimesSql(types)}));
  if (!found.front().newest) return OkStatus();
  const std::vector<Value>& own = found.front().rows.front();
  const std::vector<Value>& other = others.rows.front();
  const int64_t lost = std::max(SaturatingSubtract(own[0].integer(), other[0].integer()),
                                SaturatingSubtract(other[1].integer(), own[1].integer()));
  if (lost < std::max(kLeastLoss, Distance(own[1].integer(), own[0].integer()) / 10))
    return OkStatus();
  const auto clock = [&](const Value& time) {
    return NameOfTime(time.integer(), context_.scan.recording(), context_.zone);
  };
  notes.push_back(
      {NoteCode::kOtherSampler,
       fmt::format("This is from {}, which covers {} to {}. The events of {}, from {} to {}, are "
                   "left out, since two samplers cannot be added up. Use from and to to see them.",
                   own[2].text(), clock(own[0]), clock(own[1]), other[2].text(), clock(other[0]),
                   clock(other[1]))});
  return OkStatus();
}

Status SamplingNotes::AddShortfall(Sheet& sheet, const Select& query,
                                   const EventSettings& settings) {
  const Sampler* counted = nullptr;
  for (const Relation* relation : SampleRelationsIn(query)) {
    if (!relation->sampler->sampler->total.empty()) counted = relation->sampler->sampler;
  }
  const Window& window = context_.scan.window();
  const std::string limits = settings.Throttles(query);
  const std::vector<std::string> partly = settings.PartlyOn(query, {window.start, window.end});
  std::string cause(counted != nullptr ? counted->shortfall : "");
  if (!partly.empty())
    cause = absl::StrJoin(partly, " and ") + " was switched off for a part of the window";
  if (limits.empty() && cause.empty()) return OkStatus();
  std::string share;
  if (counted != nullptr) {
    ASSIGN_OR_RETURN(share, ShareKept(*counted));
  }
  // A throttle lets some events through, so with none at all there were none.
  const bool is_filtered = !context_.request.thread.empty() || !context_.request.stack.empty();
  if (sheet.empty() && share.empty() && partly.empty() && !is_filtered) return OkStatus();
  if (!cause.empty()) {
    sheet.notes.push_back(
        {NoteCode::kUndercounted, fmt::format("Counts are too low: {}.{}", cause, share)});
  } else {
    sheet.notes.push_back(
        {NoteCode::kThrottled,
         fmt::format("Counts and sums may be too low: the recording keeps at most {}.{}", limits,
                     share)});
  }
  return OkStatus();
}

StatusOr<std::string> SamplingNotes::ShareKept(const Sampler& sampler) {
  if (share_kept_) return *share_kept_;
  share_kept_ = "";
  if (sampler.has_total_by_chunk && !context_.scan.window().events.is_everything()) return "";
  const std::string texts[] = {"SELECT COUNT(*) FROM EXCEPTION_SAMPLES()",
                               std::string(sampler.total)};
  ASSIGN_OR_RETURN(const std::vector<Table> found, RunInWindow(texts));
  if (found[0].rows.empty() || found[1].rows.empty()) return "";
  const int64_t recorded = found[0].rows.front().front().integer();
  const int64_t total = found[1].rows.front().front().integer();
  if (total > recorded) {
    const double percent = 100 * static_cast<double>(recorded) / static_cast<double>(total);
    share_kept_ = fmt::format(" {} exceptions were counted in this window, and {} ({}%) recorded.",
                              CountText(total), CountText(recorded),
                              percent < 0.01 ? "under 0.01" : FormatRoughly(percent));
  }
  return *share_kept_;
}

StatusOr<std::vector<Table>> SamplingNotes::RunInWindow(std::span<const std::string> texts) {
  std::vector<Select> queries;
  for (const std::string& sql : texts) {
    ASSIGN_OR_RETURN(queries.emplace_back(), ParseBuiltin(sql));
    RETURN_IF_ERROR(binder_.Bind(queries.back()));
  }
  return RunSideQueries(queries, context_.scan.window(), context_);
}

}  // namespace jfrview
