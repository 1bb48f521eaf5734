// Decides from the data what the tables in a request's queries stand for: the sampler of each kind
// of sample, what a table source must know of the time before the window, the rows of the tables
// about threads, and what is own code.
#pragma once

#include <memory>

#include <absl/container/flat_hash_map.h>

#include "query/sql/syntax.h"
#include "query/waits/thread_rows.h"
#include "views/run/allocation_history.h"
#include "views/run/run_context.h"

namespace jfrview {

// Borrows the context. Each table is looked into once, when a query first has it.
class TableBinder {
 public:
  TableBinder(const RunContext& context, bool may_guess)
      : context_(context),
        foresight_(context, may_guess),
        histories_(context, foresight_),
        decoding_{.mask_secrets = !context.request.show_secrets,
                  .stack_pattern = context.request.stack,
                  .methods = std::make_shared<ValuePool>()} {}

  static bool IsNeededFor(const Select& query);
  Status Bind(Select& query);
  // What must be read in the main pass, to check the guesses that went into the bound queries.
  std::span<const Foresight::Look> open_looks() const { return foresight_.open(); }
  // With a table for each of those. It then binds without guessing.
  Status Settle(std::vector<Table> tables);
  // Whether a query was bound on a wrong guess.
  bool IsOutdated(const Select& query) const;

  // For the queries that it has bound.
  const Decoding& decoding() const { return decoding_; }
  bool uses_own_code() const { return knows_own_code_; }

  // Whether the window has an allocation sample that was left out for lack of knowing better.
  bool has_guessed_history() const { return has_guessed_history_; }
  // The declarations of these event types in the window's chunks.
  std::vector<const Type*> Declared(std::span<const std::string> names) const;

 private:
  StatusOr<std::shared_ptr<const BoundSampler>> BindSampler(const SampleTable& table);
  // Fills `lookup` with the result of the sampler's condition.
  StatusOr<const Sampler*> Choose(const SampleTable& table, Table& lookup);
  StatusOr<std::vector<Table>> LookAtWholeChunks(std::span<const Foresight::Look> looks);
  Status LookUpHistory(Table& lookup);
  Status LookBack(const Select& input, TableContext& context) const;
  Status LearnOwnCode();
  Status BindSource(const Select& query, Relation& relation);
  Status BindHistory(Relation& relation);
  Status BindSamples(Relation& relation);
  int64_t EndForTables(int64_t end) const;
  StatusOr<ComputedTable> ComputeBesideRecording(ThreadTable table, const ThreadData& data) const;
  StatusOr<ComputedTable> Compute(ThreadTable table, UsedColumns used) const;

  const RunContext& context_;
  Foresight foresight_;
  AllocationHistories histories_;
  absl::flat_hash_map<const SampleTable*, std::shared_ptr<const BoundSampler>> samplers_;
  absl::flat_hash_map<std::tuple<const TableSource*, UsedColumns, std::vector<int64_t>>,
                      std::shared_ptr<const TableContext>>
      contexts_;
  // By their places in the text.
  absl::flat_hash_map<std::pair<const SourceText*, size_t>, std::shared_ptr<const TableContext>>
      histories_read_;
  Decoding decoding_;
  bool knows_own_code_ = false;
  bool has_guessed_history_ = false;
};

}  // namespace jfrview
