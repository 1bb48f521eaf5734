// The router and its workers between many clients and a stand-in for HotSpot's listener.
#include "agent/attach/router.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <atomic>
#include <future>
#include <thread>

#include <catch_amalgamated.hpp>

#include "base/output_file.h"

namespace jfrview {
namespace {

class EchoResponder final : public Responder {
 public:
  bool Handles(std::string_view /*operation*/, std::string_view command) const override {
    return command != "theirs";
  }

  Response Respond(const AttachRequest& request) override {
    const std::string line(request.first_argument());
    if (line.starts_with("relay")) return Relay{request};
    if (line.starts_with("endless")) {
      return Work{[this](const std::atomic<bool>& abandoned) {
        started.set_value();
        while (!abandoned) std::this_thread::yield();
        return std::string();
      }};
    }
    return Work{[line](const auto&) { return TextReply(line); }, line.starts_with("light")};
  }

  std::promise<void> started;
};

std::string ReadToEnd(int fd) {
  std::string text;
  std::array<char, 256> buffer;
  for (ssize_t length = 0; (length = read(fd, buffer.data(), buffer.size())) > 0;)
    text.append(buffer.data(), length);
  return text;
}

UniqueFd SendLine(const sockaddr_un& address, const std::string& line) {
  UniqueFd client(socket(AF_UNIX, SOCK_STREAM, 0));
  if (connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) {
    WriteAll(client.get(), AttachRequest{1, "jcmd", "", {line, "", ""}}.Encode()).IgnoreError();
  }
  return client;
}

}  // namespace

TEST_CASE("each of many clients gets its own reply", "[threads]") {
  // As in the JVM, they are never destroyed.
  static auto* responder = new EchoResponder;
  static auto* worker = new Worker;
  static auto* router = new Router(*responder, *worker, true);
  REQUIRE(worker->Start("worker", {}).ok());
  REQUIRE(router->Start().ok());
  char folder[] = "/tmp/router-XXXXXX";
  REQUIRE(mkdtemp(folder) != nullptr);
  sockaddr_un address{.sun_family = AF_UNIX};
  fmt::format("{}/.java_pid1", folder).copy(address.sun_path, sizeof address.sun_path - 1);
  const UniqueFd listener(socket(AF_UNIX, SOCK_STREAM, 0));
  REQUIRE(bind(listener.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0);
  REQUIRE(listen(listener.get(), 5) == 0);
  std::thread hotspot([&] {
    while (const UniqueFd client{router->Accept(listener.get(), nullptr, nullptr)}) {
      std::array<char, 256> request;
      if (read(client.get(), request.data(), request.size()) > 0)
        WriteAll(client.get(), "0\nHotSpot").IgnoreError();
    }
  });

  {
    const UniqueFd leaver = SendLine(address, "endless");
    responder->started.get_future().wait();
    CHECK(ReadToEnd(SendLine(address, "light 0").get()) == "0\nlight 0");
  }
  std::atomic<int> right = 0;
  {
    std::vector<std::jthread> clients(20);
    for (size_t number = 0; number < clients.size(); ++number) {
      clients[number] = std::jthread([&, number] {
        for (size_t i = 0; i < 40; ++i) {
          const std::string line =
              fmt::format("{} {}", std::array{"heavy", "light", "relay", "theirs"}[i % 4], number);
          right += static_cast<int>(ReadToEnd(SendLine(address, line).get()) ==
                                    (i % 4 < 2 ? "0\n" + line : "0\nHotSpot"));
        }
      });
    }
  }
  CHECK(right == 800);
  shutdown(listener.get(), SHUT_RDWR);
  hotspot.join();
  unlink(address.sun_path);
  rmdir(folder);
}

}  // namespace jfrview
