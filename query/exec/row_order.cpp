#include "query/exec/row_order.h"

#include <algorithm>
#include <optional>

namespace jfrview {
namespace {

// Comparing two values follows two pointers. So each row gets a number for its first key, or for a
// few bytes of that. Those are sorted, and only the ties are looked at again.
class RowSorter {
 public:
  struct Entry {
    uint64_t rank;
    uint32_t row;
  };

  RowSorter(const RowOrder& order, std::span<const Value> values, size_t width,
            std::span<const RowStamp> stamps, const Entry* end_of_needed)
      : order_(order), values_(values), width_(width), stamps_(stamps), end_(end_of_needed) {}

  // The rows are equal up to `key`, and there in the first `offset` bytes.
  void Sort(std::span<Entry> rows, size_t key, size_t offset, int depth) const {
    constexpr size_t kFew = 12;
    constexpr int kDeepest = 24;
    if (rows.size() < 2 || rows.data() >= end_) return;
    const std::optional<bool> is_text =
        rows.size() > kFew && depth < kDeepest ? Rank(rows, key, offset) : std::nullopt;
    if (!is_text) return SortByComparing(rows);
    if (!std::ranges::is_sorted(rows, {}, &Entry::rank)) std::ranges::sort(rows, {}, &Entry::rank);
    const bool descending = key < order_.keys.size() && order_.keys[key].descending;
    for (auto first = rows.begin(); first != rows.end();) {
      const uint64_t rank = first->rank;
      const auto last =
          std::find_if(first, rows.end(), [&](Entry one) { return one.rank != rank; });
      const bool goes_on = *is_text && ((descending ? ~rank : rank) & 0xFF) == kGoesOn;
      Sort({first, last}, goes_on ? key : key + 1, goes_on ? offset + kTextBytes : 0, depth + 1);
      first = last;
    }
  }

 private:
  static constexpr size_t kTextBytes = 7;
  // The last byte of a text's rank is 1 more than the length that is left, up to this.
  static constexpr uint64_t kGoesOn = kTextBytes + 2;
  static constexpr uint64_t kSign = uint64_t{1} << 63;

  static uint64_t RankOfText(std::string_view text) {
    uint64_t rank = 0;
    for (size_t i = 0; i < kTextBytes; ++i)
      rank = rank << 8 | (i < text.size() ? static_cast<uint8_t>(text[i]) : 0);
    return rank << 8 | std::min(text.size() + 1, kGoesOn);
  }

  // Whether the ranks are of texts. Empty if the values have none.
  std::optional<bool> Rank(std::span<Entry> rows, size_t key, size_t offset) const {
    if (key >= order_.keys.size()) {
      const bool by_time = order_.by_time && key == order_.keys.size();
      for (Entry& one : rows) {
        const RowStamp& stamp = stamps_[one.row];
        one.rank = by_time ? stamp.activity.newest ^ kSign : stamp.place;
      }
      return false;
    }
    const auto [column, descending] = order_.keys[key];
    bool has_text = false;
    bool has_integer = false;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (i + 8 < rows.size()) values_[rows[i + 8].row * width_ + column].Prefetch();
      const Value& value = values_[rows[i].row * width_ + column];
      uint64_t rank = 0;
      if (value.is_integer() && value.integer() != INT64_MIN) {
        has_integer = true;
        rank = value.integer() ^ kSign;
      } else if (value.is_object() && !value.is_list()) {
        has_text = true;
        rank = RankOfText(value.text().substr(std::min(offset, value.text().size())));
      } else if (!value.is_null()) {
        return std::nullopt;
      }
      rows[i].rank = descending ? ~rank : rank;
    }
    return has_text && has_integer ? std::nullopt : std::optional(has_text);
  }

  void SortByComparing(std::span<Entry> rows) const {
    const auto precedes = [&](Entry a, Entry b) {
      return order_.Precedes(values_.data() + a.row * width_, stamps_[a.row],
                             values_.data() + b.row * width_, stamps_[b.row]);
    };
    const std::ptrdiff_t needed = end_ - rows.data();
    if (needed < std::ssize(rows) / 2) {
      std::partial_sort(rows.begin(), rows.begin() + needed, rows.end(), precedes);
    } else {
      std::sort(rows.begin(), rows.end(), precedes);
    }
  }

  const RowOrder& order_;
  std::span<const Value> values_;
  size_t width_;
  std::span<const RowStamp> stamps_;
  const Entry* end_;
};

}  // namespace

bool RowOrder::Precedes(const Value* a, const RowStamp& of_a, const Value* b,
                        const RowStamp& of_b) const {
  for (const Plan::SortKey& key : keys) {
    const std::weak_ordering order = Compare(a[key.output], b[key.output]);
    if (order != 0) return key.descending ? order > 0 : order < 0;
  }
  if (by_time && of_a.activity.newest != of_b.activity.newest)
    return of_a.activity.newest < of_b.activity.newest;
  return of_a.place < of_b.place;
}

std::vector<uint32_t> RowOrder::Sort(std::span<const Value> values, size_t width,
                                     std::span<const RowStamp> stamps, size_t needed) const {
  std::vector<RowSorter::Entry> entries(stamps.size());
  for (size_t row = 0; row < entries.size(); ++row) entries[row].row = row;
  RowSorter(*this, values, width, stamps, entries.data() + std::min(needed, entries.size()))
      .Sort(entries, 0, 0, 0);
  std::vector<uint32_t> rows(entries.size());
  std::ranges::transform(entries, rows.begin(), &RowSorter::Entry::row);
  return rows;
}

}  // namespace jfrview
