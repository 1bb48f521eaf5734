// Writes the chunk that chunks.py describes on stdin. Usage: write_chunk FILE
#include <bit>
#include <deque>
#include <iostream>

#include "base/text.h"
#include "writer/chunk_writer.h"
#include "writer/declarations.h"

namespace jfrview {
namespace {

// Ends with a space.
int64_t ReadNumber() {
  int64_t number = 0;
  (std::cin >> number).ignore();
  return number;
}

std::string ReadText() {
  std::string text(ReadNumber(), '\0');
  std::cin.read(text.data(), std::ssize(text));
  return text;
}

template <typename Read>
auto ReadList(Read read) {
  std::vector<decltype(read())> items;
  for (int64_t left = ReadNumber(); left > 0; --left) items.push_back(read());
  return items;
}

Annotation ReadAnnotation() {
  return {ReadText(), ReadList([] { return std::pair(std::string("value"), ReadText()); })};
}

FieldDeclaration ReadField() {
  return {ReadText(), ReadText(), ReadNumber() != 0, ReadNumber() != 0, ReadList(ReadAnnotation)};
}

TypeDeclaration ReadType() {
  return {ReadText(), ReadList(ReadField), ReadText(), ReadNumber() != 0, ReadList(ReadAnnotation)};
}

// It borrows the names of its members from `names`.
Content ReadContent(std::deque<std::string>& names) {
  switch (std::cin.get()) {
    case 'i':
      return {ReadNumber()};
    case 'r':
      return {std::bit_cast<double>(ReadNumber())};
    case 's':
      return {ReadText()};
    case 'l':
      return {ReadList([&] { return ReadContent(names); })};
    case 'm':
      return {ReadList([&] {
        const std::string_view name = names.emplace_back(ReadText());
        return Content::Member{name, ReadContent(names)};
      })};
    default:
      return {};
  }
}

Status WriteChunk(const std::string& path) {
  ChunkFrame frame{static_cast<int>(ReadNumber()), static_cast<int>(ReadNumber()), ReadNumber(),
                   ReadNumber(), ReadNumber()};
  ASSIGN_OR_RETURN(const std::string declarations, EncodeMetadata(ReadList(ReadType), 0));
  frame.metadata = declarations;
  frame.metadata_id = frame.start;
  ASSIGN_OR_RETURN(const auto metadata, Metadata::Parse(AsBytes(declarations)));
  ChunkWriter writer(*metadata);
  for (int64_t left = ReadNumber(); left > 0; --left) {
    const Type* type = metadata->FindType(ReadText());
    if (type == nullptr) return UsageError("an event's type is not declared");
    std::deque<std::string> names;
    RETURN_IF_ERROR(writer.AddEvent(*type, ReadContent(names)));
  }
  ASSIGN_OR_RETURN(OutputFile output, OutputFile::Create(path, 0));
  RETURN_IF_ERROR(writer.WriteTo(output, frame));
  return output.Commit();
}

}  // namespace
}  // namespace jfrview

int main(int argc, char** argv) try {
  std::ios::sync_with_stdio(false);
  std::cin.exceptions(std::ios::failbit);
  if (argc != 2) throw std::invalid_argument("usage: write_chunk FILE");
  const jfrview::Status status = jfrview::WriteChunk(argv[1]);
  if (!status.ok()) throw std::runtime_error(std::string(status.message()));
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
