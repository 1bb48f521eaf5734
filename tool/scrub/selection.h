// Which events a scrub keeps.
#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "base/note.h"
#include "query/decode/event_filter.h"
#include "query/exec/event_columns.h"
#include "query/plan/plan.h"
#include "query/vector/compile.h"

namespace jfrview {

// An event must pass all of them.
struct SelectionRules {
  std::vector<EventFilter> included_types;
  std::vector<EventFilter> excluded_types;
  // Lists of globs for the Java name of eventThread, as the JDK takes them.
  std::vector<std::string> included_threads;
  std::vector<std::string> excluded_threads;
  // SQL.
  std::optional<std::string> condition;
};

// The rules, checked against the types of a window. Borrows the rules and the metadata.
class Selection {
 public:
  class InChunk;

  // A UsageError if the condition fits no event type.
  static StatusOr<Selection> Make(const SelectionRules& rules,
                                  std::span<const Metadata* const> metadata);

  // Whether events of the type can be kept at all.
  bool Admits(const Type& type) const;

  // At the end.
  Notes notes() const;

 private:
  explicit Selection(const SelectionRules& rules) : rules_(&rules) {}
  Status PlanCondition(std::span<const Metadata* const> metadata);

  const SelectionRules* rules_;
  // By the name of the event type, since a field can be a number in one and text in another.
  absl::flat_hash_map<std::string, Plan> plans_;
  Notes notes_;
  std::set<std::string_view> matched_threads_;
};

// Borrows the selection and the chunk.
class Selection::InChunk {
 public:
  InChunk(Selection& selection, Chunk& chunk);

  // `event` has all its fields, and is the same reader for all events of its type.
  bool Keeps(EventReader& event);

 private:
  struct ForType {
    bool is_admitted = false;
    const Field* thread = nullptr;
    // Null without a condition.
    std::unique_ptr<EventColumns> columns;
    std::unique_ptr<EventSource> source;
    std::unique_ptr<Filter> filter;
  };

  bool ThreadPasses(const Datum& thread);

  Selection& selection_;
  const Decoding decoding_{.mask_secrets = false};
  Decoder decoder_;
  // By type index.
  std::vector<std::unique_ptr<ForType>> types_;
  absl::flat_hash_map<const uint8_t*, bool> thread_verdicts_;
};

}  // namespace jfrview
