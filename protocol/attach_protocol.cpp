#include "protocol/attach_protocol.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

namespace jfrview {
namespace {

using State = RequestPrefix::State;

constexpr size_t kVersion1Arguments = 3;
constexpr size_t kLongestNumber = 10;

// Empty if the string has not ended yet.
std::optional<std::string_view> TakeString(std::string_view& bytes) {
  const size_t end = bytes.find('\0');
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view text = bytes.substr(0, end);
  bytes.remove_prefix(end + 1);
  return text;
}

State TakeNumber(std::string_view& bytes, size_t& number) {
  const std::optional<std::string_view> text = TakeString(bytes);
  if (!text) return bytes.size() > kLongestNumber ? State::kMalformed : State::kPartial;
  return text->size() <= kLongestNumber && absl::SimpleAtoi(*text, &number) ? State::kWhole
                                                                            : State::kMalformed;
}

State ParseInto(std::string_view bytes, RequestPrefix& prefix) {
  AttachRequest& request = prefix.request;
  size_t version = 0;
  if (const State state = TakeNumber(bytes, version); state != State::kWhole) return state;
  if (version != 1 && version != 2) return State::kMalformed;
  request.version = static_cast<int>(version);
  bool all_arrived = false;
  if (version == 2) {
    size_t size = 0;
    if (const State state = TakeNumber(bytes, size); state != State::kWhole) return state;
    all_arrived = bytes.size() >= size;
    bytes = bytes.substr(0, size);
  }

  const std::optional<std::string_view> heading = TakeString(bytes);
  if (!heading) return all_arrived ? State::kMalformed : State::kPartial;
  const size_t space = version == 2 ? heading->find(' ') : std::string_view::npos;
  request.operation = heading->substr(0, space);
  if (space != std::string_view::npos) request.options = heading->substr(space + 1);

  const std::string_view line = bytes.substr(0, bytes.find('\0'));
  const std::string_view word = FirstWord(line);
  if (word.data() + word.size() != bytes.data() + bytes.size()) prefix.command = word;

  while (version == 2 || request.arguments.size() < kVersion1Arguments) {
    const std::optional<std::string_view> argument = TakeString(bytes);
    if (!argument) {
      if (!all_arrived) return State::kPartial;
      return bytes.empty() ? State::kWhole : State::kMalformed;
    }
    request.arguments.emplace_back(*argument);
  }
  return State::kWhole;
}

}  // namespace

RequestPrefix RequestPrefix::Parse(std::string_view bytes) {
  RequestPrefix prefix;
  prefix.state = ParseInto(bytes, prefix);
  return prefix;
}

std::string AttachRequest::Encode() const {
  std::string body = operation + (options.empty() ? "" : " " + options) + '\0';
  for (const std::string& argument : arguments) body += argument + '\0';
  const std::string size = version == 2 ? std::to_string(body.size()) + '\0' : "";
  return std::to_string(version) + '\0' + size + body;
}

std::string_view FirstWord(std::string_view line) {
  line = absl::StripLeadingAsciiWhitespace(line);
  return line.substr(0, line.find_first_of(" \t\r\n"));
}

}  // namespace jfrview
