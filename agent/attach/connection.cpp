#include "agent/attach/connection.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "base/budget.h"

namespace jfrview {
namespace {

using State = RequestPrefix::State;

constexpr absl::Duration kRequestPatience = absl::Seconds(10);
// Longer, since jcmd's output may be going to a pager.
constexpr absl::Duration kReplyPatience = absl::Minutes(10);
constexpr int kMaxBeingServed = 64;
constexpr size_t kMaxRelayedReply = 32 << 20;
constexpr size_t kMaxArgumentSize = 64 << 10;
constexpr size_t kMaxRequestSize = kMaxArgumentSize + 256;
// jcmd writes 128 bytes at a time, and stalls if much more than this stays unread.
constexpr size_t kPeekSize = 4096;

bool WouldBlock(ssize_t result) { return result < 0 && errno == EAGAIN; }

}  // namespace

bool ConnectionServices::Watch(int fd, uint32_t events) const {
  epoll_event event{events, {.fd = fd}};
  return epoll_ctl(epoll.get(), EPOLL_CTL_ADD, fd, &event) == 0;
}

void ConnectionServices::Wake() const { eventfd_write(wakeup.get(), 1); }

Connection::Connection(UniqueFd client, ConnectionServices& services)
    : client_(std::move(client)), services_(services), deadline_(Uptime() + kRequestPatience) {
  if (!services_.Watch(client_.get(), EPOLLIN | EPOLLOUT | EPOLLET)) {
    services_.hotspot.Offer(std::move(client_));
    stage_ = Stage::kDone;
  }
}

Connection::~Connection() {
  if (job_ != nullptr) job_->abandoned = true;
  if (counted_) --services_.being_served;
  // A child process that is being started holds a copy, so closing alone may not end the reply.
  if (client_) shutdown(client_.get(), SHUT_RDWR);
}

bool Connection::Advance() {
  if (stage_ == Stage::kRouting) Route();
  if (stage_ == Stage::kReading) Read();
  if (stage_ == Stage::kRefusing) Refuse();
  if (stage_ == Stage::kWorking) AwaitWork();
  if (stage_ == Stage::kRelaying) PumpRelay();
  if (stage_ == Stage::kWriting && Flush()) stage_ = Stage::kDone;
  return stage_ != Stage::kDone && Uptime() < deadline_;
}

void Connection::Route() {
  std::array<char, kPeekSize> buffer;
  const ssize_t length = recv(client_.get(), buffer.data(), buffer.size(), MSG_PEEK | MSG_DONTWAIT);
  if (WouldBlock(length)) return;
  // Up to JDK 21, jcmd first connects and closes, only to see that it can.
  if (length <= 0) {
    stage_ = Stage::kDone;
    return;
  }
  const RequestPrefix prefix = RequestPrefix::Parse({buffer.data(), static_cast<size_t>(length)});
  const bool decided =
      prefix.state == State::kWhole || (prefix.state == State::kPartial && prefix.command);
  if (decided &&
      services_.responder.Handles(prefix.request.operation, prefix.command.value_or(""))) {
    stage_ = Stage::kReading;
  } else if (prefix.state != State::kPartial || static_cast<size_t>(length) == buffer.size()) {
    // Only now, since half a request would hold up HotSpot's only listener.
    epoll_ctl(services_.epoll.get(), EPOLL_CTL_DEL, client_.get(), nullptr);
    services_.hotspot.Offer(std::move(client_));
    stage_ = Stage::kDone;
  } else if (PeerHasLeft(client_.get())) {
    stage_ = Stage::kDone;
  }
}

void Connection::Read() {
  std::array<char, kPeekSize> buffer;
  ssize_t length = 0;
  while (input_.size() <= kMaxRequestSize &&
         (length = recv(client_.get(), buffer.data(), buffer.size(), MSG_DONTWAIT)) > 0) {
    input_.append(buffer.data(), length);
  }
  const RequestPrefix prefix = RequestPrefix::Parse(input_);
  if (input_.size() > kMaxRequestSize ||
      prefix.request.first_argument().size() > kMaxArgumentSize) {
    output_ = ErrorReply(fmt::format("the command is longer than {} bytes", kMaxArgumentSize));
    stage_ = Stage::kRefusing;
  } else if (prefix.state == State::kWhole) {
    Respond(prefix.request);
  } else if (prefix.state == State::kMalformed || !WouldBlock(length)) {
    stage_ = Stage::kDone;
  }
}

// A client reads the refusal only once it has written all, so the rest is read and dropped.
void Connection::Refuse() {
  if (!output_.empty()) {
    send(client_.get(), output_.data(), output_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    shutdown(client_.get(), SHUT_WR);
    output_.clear();
  }
  const ssize_t length = recv(client_.get(), input_.data(), input_.size(), MSG_DONTWAIT);
  if (length > 0) {
    services_.Wake();
  } else if (!WouldBlock(length)) {
    stage_ = Stage::kDone;
  }
}

void Connection::Respond(const AttachRequest& request) {
  input_.clear();
  Response response = services_.responder.Respond(request);
  if (auto* reply = std::get_if<std::string>(&response)) {
    Reply(std::move(*reply));
    return;
  }
  // The work has its own time limit, and a command of HotSpot's may take as long as it likes.
  deadline_ = absl::InfiniteDuration();
  if (auto* relay = std::get_if<Relay>(&response)) {
    StartRelay(std::move(*relay));
  } else if (services_.being_served >= kMaxBeingServed) {
    Reply(ErrorReply(fmt::format("{} requests are already waiting. Try again", kMaxBeingServed)));
  } else {
    StartWork(std::get<Work>(std::move(response)));
  }
}

void Connection::StartWork(Work work) {
  job_ = std::make_shared<Job>();
  (work.is_light ? services_.light_worker : services_.worker)
      .Post([job = job_, work = std::move(work), &services = services_] {
        if (!job->abandoned) Guarded([&] { job->reply = work.run(job->abandoned); });
        job->finished = true;
        services.Wake();
      });
  counted_ = true;
  ++services_.being_served;
  stage_ = Stage::kWorking;
}

void Connection::AwaitWork() {
  if (job_->finished) {
    counted_ = false;
    --services_.being_served;
    Reply(job_->reply.empty() ? ErrorReply("the agent failed; its log says why")
                              : std::move(job_->reply));
  } else if (PeerHasLeft(client_.get())) {
    stage_ = Stage::kDone;
  }
}

// HotSpot sees the agent's own credentials on the pair, so the router's check is the only one.
void Connection::StartRelay(Relay relay) {
  std::array<int, 2> ends = {-1, -1};
  const bool paired = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
  hotspot_ = UniqueFd(ends[0]);
  UniqueFd far_end(ends[1]);
  const std::string bytes = relay.request.Encode();
  if (!paired ||
      send(hotspot_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL) !=
          std::ssize(bytes) ||
      !services_.Watch(hotspot_.get(), EPOLLIN | EPOLLET) ||
      !services_.hotspot.Offer(std::move(far_end))) {
    Reply(ErrorReply("the request cannot be passed on to the JVM's attach listener"));
    return;
  }
  rewrite_ = std::move(relay.rewrite);
  stage_ = Stage::kRelaying;
}

void Connection::PumpRelay() {
  std::array<char, kPeekSize> buffer;
  // All is read at once, or a client that does not read would hold up HotSpot's only listener.
  ssize_t length = 0;
  while (input_.size() <= kMaxRelayedReply &&
         (length = recv(hotspot_.get(), buffer.data(), buffer.size(), MSG_DONTWAIT)) > 0) {
    input_.append(buffer.data(), length);
  }
  if (WouldBlock(length)) {
    if (PeerHasLeft(client_.get())) stage_ = Stage::kDone;
    return;
  }
  hotspot_ = UniqueFd();
  std::string reply = std::exchange(input_, {});
  if (length > 0)
    reply = ErrorReply(
        fmt::format("the JDK's reply is longer than {} MB. Narrow it with maxage or maxsize",
                    kMaxRelayedReply >> 20));
  Reply(rewrite_ ? rewrite_(std::move(reply)) : std::move(reply));
}

absl::Duration Connection::last_read() const { return deadline_ - kReplyPatience; }

void Connection::Reply(std::string reply) {
  output_ = std::move(reply);
  deadline_ = Uptime() + kReplyPatience;
  stage_ = Stage::kWriting;
}

// True once all output is sent.
bool Connection::Flush() {
  while (written_ < output_.size()) {
    const ssize_t length = send(client_.get(), output_.data() + written_, output_.size() - written_,
                                MSG_DONTWAIT | MSG_NOSIGNAL);
    if (length < 0) {
      if (!WouldBlock(length)) stage_ = Stage::kDone;
      return false;
    }
    written_ += length;
    deadline_ = Uptime() + kReplyPatience;
  }
  return true;
}

}  // namespace jfrview
