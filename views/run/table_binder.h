// Decides from the data what the tables in a request's queries stand for: the sampler of each kind
// of sample, and what a table source must know of the time before the window.
#pragma once

#include <memory>

#include <absl/container/flat_hash_map.h>

#include "query/sql/syntax.h"
#include "views/run/run_context.h"

namespace jfrview {

// Borrows the context. Each table is looked into once, when a query first has it.
class TableBinder {
 public:
  explicit TableBinder(const RunContext& context) : context_(context) {}

  static bool IsNeededFor(const Select& query);
  Status Bind(Select& query);

  // Whether the window has an allocation sample that was left out for lack of knowing better.
  bool has_guessed_history() const { return has_guessed_history_; }
  // The declarations of these event types in the window's chunks.
  std::vector<const Type*> Declared(std::span<const std::string> names) const;

 private:
  StatusOr<std::shared_ptr<const BoundSampler>> BindSampler(const SampleTable& table);
  // Fills `lookup` with the result of the sampler's condition.
  StatusOr<const Sampler*> Choose(const SampleTable& table, Table& lookup);
  Status LookUpHistory(Table& lookup);
  StatusOr<std::shared_ptr<const TableContext>> LookBack(const Select& input) const;

  const RunContext& context_;
  absl::flat_hash_map<const SampleTable*, std::shared_ptr<const BoundSampler>> samplers_;
  absl::flat_hash_map<const TableSource*, std::shared_ptr<const TableContext>> contexts_;
  bool has_guessed_history_ = false;
};

}  // namespace jfrview
