// Requests on HotSpot's attach socket.
//   Version 1: "1\0" OPERATION "\0" and three arguments, each ending in "\0".
//   Version 2: "2\0" SIZE "\0", then SIZE bytes: OPERATION [" " OPTIONS] "\0" and any arguments.
// A reply is a status, a line end, and text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jfrview {

// Starts the text of a reply that is an error of the agent's.
inline constexpr std::string_view kErrorMark = "Error: ";

struct AttachRequest {
  int version = 1;
  std::string operation;
  std::string options;
  std::vector<std::string> arguments;

  std::string_view first_argument() const {
    return arguments.empty() ? std::string_view() : arguments.front();
  }
  std::string Encode() const;
};

// What the bytes that have arrived so far show.
struct RequestPrefix {
  enum class State : uint8_t { kPartial, kWhole, kMalformed };

  static RequestPrefix Parse(std::string_view bytes);

  State state = State::kPartial;
  // Only the parts that have ended.
  AttachRequest request;
  // The first word of the first argument, once it has ended.
  std::optional<std::string> command;
};

// The command of a jcmd line.
std::string_view FirstWord(std::string_view line);

}  // namespace jfrview
