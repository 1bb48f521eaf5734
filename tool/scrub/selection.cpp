#include "tool/scrub/selection.h"

#include <algorithm>

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_join.h>

#include "base/lists.h"
#include "base/wildcard.h"
#include "query/plan/planner.h"
#include "query/sql/sql_parser.h"

namespace jfrview {

StatusOr<Selection> Selection::Make(const SelectionRules& rules,
                                    std::span<const Metadata* const> metadata) {
  Selection selection(rules);
  for (const auto* filters : {&rules.included_types, &rules.excluded_types}) {
    for (const EventFilter& filter : *filters)
      AddAll(selection.notes_, filter.UnknownNames(metadata));
  }
  if (rules.condition) RETURN_IF_ERROR(selection.PlanCondition(metadata));
  return selection;
}

bool Selection::Admits(const Type& type) const {
  const auto passes = [&](const EventFilter& filter) { return filter.Passes(type); };
  return std::ranges::all_of(rules_->included_types, passes) &&
         std::ranges::none_of(rules_->excluded_types, passes);
}

Notes Selection::notes() const {
  Notes notes = notes_;
  for (const auto* lists : {&rules_->included_threads, &rules_->excluded_threads}) {
    for (const std::string& list : *lists) {
      for (const std::string_view pattern : PatternsIn(list)) {
        if (!matched_threads_.contains(pattern))
          notes.push_back(
              {NoteCode::kNoMatch, fmt::format("No event has a thread named '{}'.", pattern)});
      }
    }
  }
  return notes;
}

Status Selection::PlanCondition(std::span<const Metadata* const> metadata) {
  ASSIGN_OR_RETURN(Select select, ParseCondition("--where", *rules_->condition));
  const Schema schema(metadata);
  const auto plan_for = [&](const std::string& events, bool nulls_for_missing_fields) {
    select.from = {{.event_types = {{events}}}};
    return MakePlan(select, schema, {.is_view = nulls_for_missing_fields});
  };
  Status misfit;
  std::vector<std::string_view> misfits;
  // Whether some type has it.
  absl::flat_hash_map<Path, bool> paths;
  for (const Type* type : schema.events()) {
    StatusOr<Plan> plan = plan_for(type->name, true);
    misfit.Update(plan.status());
    if (!plan.ok() && Admits(*type)) misfits.push_back(type->name);
    if (!plan.ok()) continue;
    for (const Plan::Input& input : plan->inputs)
      paths[input.path] |= input.type.kind != Kind::kNull;
    plans_[type->name] = *std::move(plan);
  }
  if (plans_.empty() || !std::ranges::all_of(paths, [](const auto& path) { return path.second; })) {
    RETURN_IF_ERROR(misfit);
    RETURN_IF_ERROR(plan_for("*", false).status());
  }
  if (!misfits.empty()) {
    notes_.push_back(
        {NoteCode::kTypeConflict, fmt::format("--where cannot be applied to the fields of these "
                                              "event types, so all their events are removed: {}.",
                                              absl::StrJoin(misfits, ", "))});
  }
  return OkStatus();
}

Selection::InChunk::InChunk(Selection& selection, Chunk& chunk)
    : selection_(selection), decoder_(chunk, decoding_), types_(chunk.metadata().types().size()) {}

bool Selection::InChunk::ThreadPasses(const Datum& thread) {
  const auto [verdict, is_new] = thread_verdicts_.try_emplace(thread.address());
  if (!is_new) return verdict->second;
  const std::optional<std::string> name = thread.Member("javaName").String();
  const auto names_it = [&](const std::string& list) {
    bool matches = false;
    for (const std::string_view pattern : PatternsIn(list)) {
      if (!name || !MatchesGlob(*name, pattern)) continue;
      selection_.matched_threads_.insert(pattern);
      matches = true;
    }
    return matches;
  };
  const SelectionRules& rules = *selection_.rules_;
  const auto included = std::ranges::count_if(rules.included_threads, names_it);
  const auto excluded = std::ranges::count_if(rules.excluded_threads, names_it);
  return verdict->second = included == std::ssize(rules.included_threads) && excluded == 0;
}

bool Selection::InChunk::Keeps(EventReader& event) {
  const Type& type = event.type();
  const SelectionRules& rules = *selection_.rules_;
  std::unique_ptr<ForType>& known = types_[type.index];
  if (known == nullptr) {
    known = std::make_unique<ForType>(selection_.Admits(type), type.FindField("eventThread"));
    if (const auto plan = selection_.plans_.find(type.name); plan != selection_.plans_.end()) {
      known->columns = std::make_unique<EventColumns>(event.chunk(), type, decoder_);
      known->source = std::make_unique<EventSource>(plan->second, *known->columns);
      known->filter = std::make_unique<Filter>(plan->second.filter, *known->source);
    } else if (rules.condition) {
      known->is_admitted = false;
    }
  }
  if (!known->is_admitted) return false;
  if ((!rules.included_threads.empty() || !rules.excluded_threads.empty()) &&
      !ThreadPasses(known->thread != nullptr ? event.Get(*known->thread) : Datum()))
    return false;
  if (known->filter == nullptr) return true;
  known->columns->batch().Add({.payload = ByteReader(event.payload())});
  return !known->filter->Select(known->columns->Decode()).empty();
}

}  // namespace jfrview
