// What the reader must know when a sheet is from only some of what happened: a sample, a throttled
// event type, or one of several samplers.
#pragma once

#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "views/result/sheet.h"
#include "views/run/event_settings.h"
#include "views/run/table_binder.h"

namespace jfrview {

// Borrows its arguments. The queries that it takes are bound.
class SamplingNotes {
 public:
  using TableOfSql = absl::FunctionRef<const Table&(const std::string& sql)>;

  SamplingNotes(const RunContext& context, TableBinder& binder)
      : context_(context), binder_(binder) {}

  // The SQL that must run in the same pass as `query`.
  std::vector<std::string> CompanionsOf(const Select& query) const;
  // For a sheet that has rows. `shows_shares` if its reader takes them for shares of the whole.
  Status AddTo(Sheet& sheet, const Select& query, bool shows_shares, const EventSettings& settings,
               TableOfSql table_of);
  // The part of that which an empty sheet needs too: why its counts are too low, if they are.
  Status AddShortfall(Sheet& sheet, const Select& query, const EventSettings& settings);
  // For a flame graph that is empty: which other types are not.
  Status SuggestOtherTypes(const Select& query, Notes& notes);

 private:
  std::string OtherSamplersSql(const Relation& relation) const;
  Status AddOtherSamplers(const Relation& relation, const Table& others, Notes& notes);
  // A sentence after a space, or nothing.
  StatusOr<std::string> ShareKept(const Sampler& sampler);
  StatusOr<std::vector<Table>> RunInWindow(std::span<const std::string> texts);

  const RunContext& context_;
  TableBinder& binder_;
  std::optional<std::string> share_kept_;
};

}  // namespace jfrview
