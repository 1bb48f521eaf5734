// Writing a Parquet file, a group of rows at a time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/output_file.h"
#include "tool/export/parquet_column.h"

namespace jfrview {

class ParquetFile {
 public:
  // Nothing is written until the first Flush. Missing folders are then made.
  ParquetFile(std::string path, std::vector<ParquetColumn> columns)
      : path_(std::move(path)), columns_(std::move(columns)) {}

  // A row has one value for each column.
  void Add(size_t column, const Value& value) { buffered_ += columns_[column].Add(value); }
  void EndRow() { ++buffered_rows_; }

  // In bytes.
  size_t buffered() const { return buffered_; }
  Status Flush();

  // Writes the rest. `version` says how much of its source the file has.
  Status Finish(uint64_t version = 0);
  // Puts it in its place at one stroke, unless a file of a higher version is there. False if one
  // is.
  StatusOr<bool> Publish();

  uint64_t rows() const { return rows_ + buffered_rows_; }
  const std::string& path() const { return path_; }

 private:
  Status Write(std::string_view bytes);

  std::string path_;
  std::vector<ParquetColumn> columns_;
  std::optional<OutputFile> file_;
  std::vector<ThriftStruct> row_groups_;
  uint64_t size_ = 0;
  uint64_t rows_ = 0;
  uint64_t buffered_rows_ = 0;
  size_t buffered_ = 0;
  uint64_t version_ = 0;
};

// With those above it.
Status MakeFolder(const std::string& path);

}  // namespace jfrview
