// What a page of watch is about, and where Enter leads from one of its rows.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "views/result/triage.h"

namespace jfrview {

// The findings, and below them the view `threads`. Only watch has it.
inline constexpr std::string_view kOverview = "overview";

struct Topic {
  // A finding's figures and span change while it stays the same row.
  bool IsOfSameRow(const Topic& other) const {
    return std::tie(view, sql, options) == std::tie(other.view, other.sql, other.options);
  }
  friend bool operator==(const Topic& a, const Topic& b) {
    return a.IsOfSameRow(b) && a.span == b.span;
  }

  // With `sql`, it only names the page.
  std::string view;
  // Gives stack traces, their weights and their shares.
  std::string sql;
  std::vector<std::pair<std::string, std::string>> options;
  // The options `from` and `to`, in place of the window that the user has chosen.
  std::vector<std::pair<std::string, std::string>> span;
  // Paragraphs that stand above it.
  std::vector<std::string> heading;
};

// The callers or the stacks behind a row of a view, if it has any. A row of `blockers` has two.
std::optional<Topic> TopicOfRow(const Sheet& sheet, size_t place, bool is_holder);

// The finding in full, above the view that it suggests.
Topic TopicOfFinding(const Finding& finding);

}  // namespace jfrview
