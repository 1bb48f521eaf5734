// What the commands that write a page share. A page may be passed on, so it names no directories.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include <absl/functional/function_ref.h>

#include "parser/recording/source.h"
#include "views/render/output.h"

namespace jfrview {

// For a heading. `words` name the sources.
std::string TitleOfSources(std::span<const std::string> words);
// Empty if nothing is compared.
std::string TitleOfBaseline(const Request& request);

// For a command that is run where the sources are.
std::string SourcesForShell(std::span<const std::string> words);

// Cuts the paths of the sources, and of their chunks, down to their last part.
class DirectoryHider {
 public:
  DirectoryHider(std::span<const std::string> words, const Source& source);

  // The text is then printable.
  void Apply(std::string& text) const;
  void Apply(Notes& notes) const;

 private:
  void Add(std::string_view path);

  std::map<std::string, std::string> names_by_path_;
};

// To `output_file`, which must be new, or else to stdout. A terminal has no use for the content, so
// it then goes to a new file named after `stem` and `extension`, unless `output_file` is "-".
// The file is private if `request` shows secrets.
Status WriteDocument(std::string_view content, const std::string& output_file,
                     std::string_view stem, std::string_view extension, const Request& request);
// The same, for content that `write` hands to the drain a piece at a time.
Status WriteDocument(absl::FunctionRef<Status(const Drain&)> write, const std::string& output_file,
                     std::string_view stem, std::string_view extension, const Request& request);

}  // namespace jfrview
