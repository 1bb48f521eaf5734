// Some plans depend on a look at the whole window, such as which sampler has events. A pass for
// that would double the time. So the first chunk gives a guess, the main pass takes the look along,
// and only the views whose guess was wrong are run again.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "views/run/run_context.h"

namespace jfrview {

// Borrows the context.
class Foresight {
 public:
  struct Look {
    friend auto operator<=>(const Look&, const Look&) = default;

    std::string sql;
    // It takes all events of the window's chunks.
    bool by_whole_chunks = false;
  };

  Foresight(const RunContext& context, bool may_guess) : context_(context), may_guess_(may_guess) {}

  // As RunSideQueries in the request's window, but possibly a guess.
  StatusOr<std::vector<Table>> Take(std::span<const Look> looks);

  // Those that were guessed.
  std::span<const Look> open() const { return open_; }
  // With their true tables. It guesses no more after that.
  void Settle(std::vector<Table> tables);

 private:
  const RunContext& context_;
  bool may_guess_;
  std::vector<Look> open_;
  std::map<Look, Table> known_;
};

}  // namespace jfrview
