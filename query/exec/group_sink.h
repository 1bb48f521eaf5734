#pragma once

#include <array>
#include <memory>
#include <vector>

#include "query/exec/group_table.h"
#include "query/vector/compile.h"

namespace jfrview {

// Finds the group of each row, and adds the row to its states.
class GroupSink final : public Sink {
 public:
  GroupSink(GroupTable& table, Filter filter, RowSource& source);

  void Add(Rows rows) override;

 private:
  struct Feed {
    const Aggregate& aggregate;
    States& states;
    Filter filter;
    std::unique_ptr<Node> argument;
    // Null unless it is MAX_BY.
    std::unique_ptr<Node> order;
  };
  // Rows, with the group and the stamp of each.
  struct Placed {
    Rows rows() const { return {row.data(), size}; }
    std::span<const uint32_t> groups() const { return {group.data(), size}; }
    void Push(uint16_t one, uint32_t in, Stamp at) {
      row[size] = one;
      group[size] = in;
      stamp[size++] = at;
    }

    size_t size;
    std::array<uint16_t, kBatchRows> row;
    std::array<uint32_t, kBatchRows> group;
    std::array<Stamp, kBatchRows> stamp;
  };

  void AddEach(Rows rows);
  // `each_codes` are those of the key with EACH, if there is one.
  void Accumulate(Rows rows, const uint32_t* each_codes);
  void Touch(Rows rows, const uint32_t* groups);
  void FeedRows(Feed& feed, Rows rows, const uint32_t* groups);
  void StampByOrder(Feed& feed, Placed& placed);
  void FeedChosen(Feed& feed, const Placed& placed);

  GroupTable& table_;
  const Plan& plan_;
  RowSource& source_;
  Filter filter_;
  std::vector<KeyReader> keys_;
  // All rows of this source are in one group.
  bool is_one_group_ = true;
  std::unique_ptr<Node> each_;
  // By the code of an item: the number of the last list that had it.
  std::vector<uint64_t> last_list_;
  uint64_t lists_ = 0;
  // Without those that no row of this source adds to.
  std::vector<Feed> feeds_;
  // By group: 1 more than a place in the batch, or 0. All are 0 between batches.
  std::vector<uint16_t> best_;
};

}  // namespace jfrview
