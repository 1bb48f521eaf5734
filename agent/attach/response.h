// What the router asks of whoever answers the agent's own requests.
#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <string_view>
#include <variant>

#include "protocol/attach_protocol.h"

namespace jfrview {

// HotSpot answers `request` in place of the client's.
struct Relay {
  AttachRequest request;
  // If set, it gets HotSpot's whole reply and gives the client's.
  std::function<std::string(std::string)> rewrite;
};

struct Work {
  // Makes the reply on a worker thread. `abandoned` turns true when the client leaves.
  std::function<std::string(const std::atomic<bool>& abandoned)> run;
  // It reads no chunks, and so need not wait behind the requests that do.
  bool is_light = false;
};

// A string is the reply itself.
using Response = std::variant<std::string, Relay, Work>;

class Responder {
 public:
  // These two are called on the router's thread, so neither may wait.
  // `command` is empty for an operation without arguments.
  virtual bool Handles(std::string_view operation, std::string_view command) const = 0;
  virtual Response Respond(const AttachRequest& request) = 0;

 protected:
  ~Responder() = default;
};

// Errors have status 0 too: jcmd flattens any other reply to one line.
inline std::string TextReply(std::string text) { return std::move(text.insert(0, "0\n")); }
inline std::string ErrorReply(std::string_view message) {
  return TextReply(std::string(kErrorMark).append(message).append("\n"));
}

}  // namespace jfrview
