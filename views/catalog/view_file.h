// The format of view files, built-in and the user's alike. docs/views.md describes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "query/sql/sql_parser.h"

namespace jfrview {

struct ColumnStyle {
  std::string name;
  // Unset for the label that the recording gives the field.
  std::optional<std::string> label;
  // Of its name in the file.
  size_t offset = 0;
  std::string missing = "N/A";
  int height = 1;
  bool truncate_beginning = false;
  bool left_aligned = false;
  // Takes a share of any spare width, as names do.
  bool flexible = false;
  // In a text table it stands on a line of its own, below its row.
  bool is_below = false;
  // A number such as a port, which has no thousands separators.
  bool is_identifier = false;
  // For durations under a second; 0 is three digits.
  int decimals = 0;
};

// What makes a view a rule of triage. Each row of its query that has a severity is a finding.
struct Rule {
  // Words from a row go where it has {column}.
  struct Template {
    std::string text;
    size_t offset = 0;
  };
  // Without it, finding nothing does not mean that all is well.
  struct Need {
    // Either one of these is recorded, or the condition gives a row.
    std::vector<std::string> event_types;
    std::optional<Select> condition;
    std::string reason;
  };

  // Of equally severe findings, the lower comes first: causes before their symptoms.
  int rank = 50;
  std::vector<Need> needs;
  // If this gives a row, its fault cannot happen, so it needs nothing.
  std::optional<Select> unless;
  // It compares with the time before, and so also reads some of that if the window lacks it.
  bool looks_back = false;
  // The names of the rules whose findings can be symptoms of its own.
  std::vector<std::string> explains;
  Template evidence;
  Template responsible;
  Template next;
  // The events, as they follow FROM, whose stacks give the path to the finding's `site`.
  Template stacks;
  // The report's charts that concern it: columns of the timeline, or `threads`.
  Template charts;
};

struct View {
  struct Remark {
    std::string text;
    // It is made only if this gives a row, whose values go where the text has {column}.
    std::optional<Select> condition;
  };
  // One way to get the table.
  struct Recipe {
    Select query;
    // As it was written.
    std::string text;
    std::vector<Remark> remarks;
  };

  std::string name;
  std::string title;
  std::string description;
  // Where the help lists it.
  std::string group;
  // One row, shown as a list of labels and values.
  bool is_form = false;
  // Its rows are steps of time, and text gets a sparkline for each column.
  bool has_sparklines = false;
  // It has the columns of BLOCKERS(), and text shows them as trees.
  bool is_wait_tree = false;
  // Written for any recording, unlike a query for this one.
  bool is_portable = true;
  std::vector<ColumnStyle> columns;
  // The first that gives rows is shown.
  std::vector<Recipe> recipes;
  std::optional<Rule> rule;
};

// Calls visit(select) for each of the view's queries and conditions.
template <typename AnyView, typename Visit>
void ForEachQuery(AnyView& view, const Visit& visit) {
  for (auto& recipe : view.recipes) {
    visit(recipe.query);
    for (auto& remark : recipe.remarks) {
      if (remark.condition) visit(*remark.condition);
    }
  }
  if (!view.rule) return;
  if (view.rule->unless) visit(*view.rule->unless);
  for (auto& need : view.rule->needs) {
    if (need.condition) visit(*need.condition);
  }
}

// `file_name` is for errors, which point into the text. The file can use the queries of `named`,
// and adds its own to them.
StatusOr<std::vector<View>> ParseViewFile(std::string file_name, std::string text,
                                          NamedQueries& named);

}  // namespace jfrview
