#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include <absl/time/time.h>

#include "agent/attach/hotspot_queue.h"
#include "agent/attach/response.h"
#include "agent/runtime/threads.h"
#include "base/unique_fd.h"

namespace jfrview {

// What all connections share. It outlives them.
struct ConnectionServices {
  Responder& responder;
  Worker& worker;
  HotSpotQueue hotspot;
  Worker light_worker;
  // Edge-triggered, since a request that is only peeked at stays readable.
  UniqueFd epoll;
  // An eventfd in `epoll`.
  UniqueFd wakeup;
  // Connections that wait for a worker. Only the router's thread uses it.
  int being_served = 0;

  bool Watch(int fd, uint32_t events) const;
  void Wake() const;
};

// One client of the attach socket. Its request is only peeked at until it proves to be ours, so any
// other reaches HotSpot unread. No step ever waits. Only the router's thread uses it.
class Connection {
 public:
  Connection(UniqueFd client, ConnectionServices& services);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // Does all that can be done now. False once the connection is finished with.
  bool Advance();

  bool awaits_request() const { return stage_ <= Stage::kRefusing; }
  // The size of a reply that the client has not read to its end, or 0.
  size_t unread_reply() const { return stage_ == Stage::kWriting ? output_.size() : 0; }

  // By Uptime(): when it last read some of that.
  absl::Duration last_read() const;

  // By Uptime(): when to give up on a client that neither writes nor reads.
  absl::Duration deadline() const { return deadline_; }

 private:
  enum class Stage : uint8_t {
    kRouting,
    kReading,
    kRefusing,
    kWorking,
    kRelaying,
    kWriting,
    kDone
  };
  struct Job {
    std::atomic<bool> abandoned = false;
    std::atomic<bool> finished = false;
    std::string reply;
  };

  void Route();
  void Read();
  void Refuse();
  void Respond(const AttachRequest& request);
  void StartWork(Work work);
  void StartRelay(Relay relay);
  void AwaitWork();
  void PumpRelay();
  void Reply(std::string reply);
  bool Flush();

  UniqueFd client_;
  ConnectionServices& services_;
  Stage stage_ = Stage::kRouting;
  absl::Duration deadline_;
  bool counted_ = false;
  std::string input_;
  std::string output_;
  size_t written_ = 0;
  std::shared_ptr<Job> job_;
  UniqueFd hotspot_;
  std::function<std::string(std::string)> rewrite_;
};

}  // namespace jfrview
