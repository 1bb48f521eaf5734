// A text file that the build has compiled in: see cmake/EmbedFiles.cmake.
#pragma once

#include <span>
#include <string_view>

namespace jfrview {

struct EmbeddedFile {
  std::string_view name;
  // With a line feed before its first line.
  std::string_view text;
};

// Without that line feed. Empty if there is no such file.
inline std::string_view TextOfFile(std::span<const EmbeddedFile> files, std::string_view name) {
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return file.text.substr(1);
  }
  return {};
}

}  // namespace jfrview
