#include "tool/commands/page_output.h"

#include <unistd.h>

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "base/file.h"
#include "base/output_file.h"
#include "base/text.h"
#include "tool/console/console.h"
#include "tool/sources/process.h"

namespace jfrview {
namespace {

std::string UnusedFileName(std::string_view stem, std::string_view extension) {
  std::string name = fmt::format("{}.{}", stem, extension);
  for (int number = 2; access(name.c_str(), F_OK) == 0; ++number)
    name = fmt::format("{}-{}.{}", stem, number, extension);
  return name;
}

Status WriteNewFile(const std::string& path, absl::FunctionRef<Status(const Drain&)> write,
                    FileAccess access) {
  ASSIGN_OR_RETURN(OutputFile file, OutputFile::Create(path, 0, access));
  RETURN_IF_ERROR(write([&](std::string_view piece) {
    RETURN_IF_ERROR(file.Expect(piece.size()));
    return file.Write(piece);
  }));
  return file.Commit();
}

}  // namespace

std::string TitleOfSources(std::span<const std::string> words) {
  return absl::StrJoin(words, ", ", [](std::string* out, const std::string& word) {
    if (PidIn(word)) *out += "JVM ";
    *out += word == "-" ? "stdin" : FileNameOf(WithoutTrailingSlashes(word));
  });
}

std::string TitleOfBaseline(const Request& request) {
  if (request.compare.empty()) return "";
  if (request.compares_with_source()) return TitleOfSources({&request.compare, 1});
  return request.compare == kDayBefore ? "the day before" : "the window before";
}

std::string SourcesForShell(std::span<const std::string> words) {
  return absl::StrJoin(words, " ", [](std::string* out, const std::string& word) {
    const std::string name(FileNameOf(WithoutTrailingSlashes(word)));
    const bool looks_like_no_file = PidIn(name) || name.starts_with('-');
    *out += ShellWord(looks_like_no_file && name != word ? "./" + name : name);
  });
}

DirectoryHider::DirectoryHider(std::span<const std::string> words, const Source& source) {
  for (const std::string& word : words) Add(WithoutTrailingSlashes(word));
  for (const ChunkLocation& chunk : source.recording.chunks) {
    const std::string_view path = chunk.path;
    Add(path);
    // A chunk that is left out lies beside those that were read.
    if (path.starts_with('/')) Add(path.substr(0, path.rfind('/')));
  }
}

void DirectoryHider::Add(std::string_view path) {
  if (path.size() > 1) names_by_path_.emplace(Printable(path), Printable(FileNameOf(path)));
}

void DirectoryHider::Apply(std::string& text) const {
  text = absl::StrReplaceAll(Printable(text), names_by_path_);
}

void DirectoryHider::Apply(Notes& notes) const {
  for (Note& note : notes) Apply(note.message);
}

Status WriteDocument(std::string_view content, const std::string& output_file,
                     std::string_view stem, std::string_view extension, const Request& request) {
  return WriteDocument([&](const Drain& drain) { return drain(content); }, output_file, stem,
                       extension, request);
}

Status WriteDocument(absl::FunctionRef<Status(const Drain&)> write, const std::string& output_file,
                     std::string_view stem, std::string_view extension, const Request& request) {
  const FileAccess access = request.show_secrets ? FileAccess::kOwner : FileAccess::kByUmask;
  if (output_file == "-") return write(PrintOut);
  if (!output_file.empty()) return WriteNewFile(output_file, write, access);
  if (isatty(STDOUT_FILENO) == 0) return write(PrintOut);
  const std::string path = UnusedFileName(stem, extension);
  RETURN_IF_ERROR(WriteNewFile(path, write, access));
  PrintHint(fmt::format("Wrote {}", path));
  return OkStatus();
}

}  // namespace jfrview
