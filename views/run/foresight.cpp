#include "views/run/foresight.h"

#include <algorithm>

#include "base/lists.h"
#include "views/run/side_query.h"

namespace jfrview {

StatusOr<std::vector<Table>> Foresight::Take(std::span<const Look> looks) {
  constexpr size_t kChunksWorthGuessing = 3;
  if (std::ranges::all_of(looks, [&](const Look& look) { return known_.contains(look); })) {
    std::vector<Table> tables;
    for (const Look& look : looks) tables.push_back(known_.at(look));
    return tables;
  }
  Window window = context_.scan.window();
  if (looks.front().by_whole_chunks) window.events = {};
  const bool guesses = may_guess_ && window.chunks.size() >= kChunksWorthGuessing;
  if (guesses) window.chunks.resize(1);
  std::vector<Select> queries;
  for (const Look& look : looks) {
    ASSIGN_OR_RETURN(queries.emplace_back(), ParseBuiltin(look.sql));
    if (guesses) AddIfNew(open_, look);
  }
  ASSIGN_OR_RETURN(std::vector<Table> tables, RunSideQueries(queries, std::move(window), context_));
  for (size_t i = 0; !guesses && i < looks.size(); ++i) known_[looks[i]] = tables[i];
  return tables;
}

void Foresight::Settle(std::vector<Table> tables) {
  for (size_t i = 0; i < open_.size(); ++i) known_[open_[i]] = std::move(tables[i]);
  open_.clear();
  may_guess_ = false;
}

}  // namespace jfrview
