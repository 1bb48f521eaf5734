#include "query/secrets/secret_cues.h"

#include <array>

#include "query/secrets/secret_names.h"
#include "query/secrets/secret_programs.h"
#include "query/secrets/secret_shapes.h"
#include "query/secrets/secret_syntax.h"
#include "query/secrets/unescaped.h"

namespace jfrview {
namespace {

constexpr size_t kBitsOfCueClass = 5;
constexpr size_t kCueTableSize = size_t{1} << (kBitsOfCueClass * kCueLength);

// Each letter has a class, and so have the signs that matter most. All else shares class 0.
constexpr std::array<uint8_t, 256> kCueClasses = [] {
  std::array<uint8_t, 256> classes{};
  uint8_t next = 1;
  for (size_t letter = 0; letter < 26; ++letter)
    classes['a' + letter] = classes['A' + letter] = next++;
  for (const std::string_view signs : {"-", "_", ":", "/", "%&\\"}) {
    for (const char sign : signs) classes[static_cast<uint8_t>(sign)] = next;
    ++next;
  }
  return classes;
}();

size_t WithCharacter(size_t recent, char c) {
  return (recent << kBitsOfCueClass) + kCueClasses[static_cast<uint8_t>(c)];
}

// By the classes of the last characters, the cues that end with them.
struct CueTable {
  CueTable() {
    ForEachNameCue([this](std::string_view cue) { Add(cue, kNameCue); });
    ForEachShapeCue([this](std::string_view cue) { Add(cue, kShapeCue); });
    ForEachProgramCue([this](std::string_view cue) { Add(cue, kProgramCue); });
    for (const std::string_view cue : kSyntaxCues) Add(cue, kSyntaxCue);
    for (const std::string_view cue : kUrlCues) Add(cue, kUrlCue);
    for (const char& sign : kEscapeSigns) Add({&sign, 1}, kEscapeCue);
  }

  void Add(std::string_view cue, Cues kind) {
    cue = cue.substr(0, kCueLength);
    size_t place = 0;
    for (const char c : cue) place = WithCharacter(place, c);
    // Anything can precede a short one.
    for (; place < kCueTableSize; place += size_t{1} << (kBitsOfCueClass * cue.size()))
      cues[place] |= kind;
  }

  std::array<Cues, kCueTableSize> cues{};
};

}  // namespace

Cues CuesIn(std::string_view text) {
  static const CueTable table;
  Cues cues = 0;
  size_t recent = 0;
#pragma GCC unroll 4
  for (const char c : text) {
    recent = WithCharacter(recent, c);
    cues |= table.cues[recent % kCueTableSize];
  }
  return cues;
}

}  // namespace jfrview
