// A quick look that rules out secrets in most text. Each way of finding them lists its cues: texts
// of which one is there, in some case, wherever it finds something.
#pragma once

#include <cstdint>
#include <string_view>

namespace jfrview {

using Cues = uint8_t;
inline constexpr Cues kNameCue = 1;
inline constexpr Cues kSyntaxCue = 2;
inline constexpr Cues kShapeCue = 4;
inline constexpr Cues kProgramCue = 8;
inline constexpr Cues kEscapeCue = 16;
inline constexpr Cues kUrlCue = 32;

// Only this much of the start of a cue is compared.
inline constexpr size_t kCueLength = 3;

// It can report a cue that is not there, and never misses one.
Cues CuesIn(std::string_view text);

}  // namespace jfrview
