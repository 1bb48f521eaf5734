// The format of view files, built-in and the user's alike. docs/views.md describes it.
#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "query/syntax.h"

namespace jfrview {

struct ColumnStyle {
  std::string name;
  std::string label;
  // Of its name in the file.
  size_t offset = 0;
};

struct View {
  std::string name;
  std::string title;
  std::string description;
  std::vector<ColumnStyle> columns;
  Select query;
  // The query as it was written.
  std::string query_text;
};

// `file_name` is for errors, which point into the text.
StatusOr<std::vector<View>> ParseViewFile(std::string file_name, std::string text);

}  // namespace jfrview
