#include "query/threads/places.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include "base/lists.h"
#include "query/code/known_packages.h"
#include "query/values/call_path.h"
#include "query/values/java_names.h"

namespace jfrview {
namespace {

bool HasWord(const Value& method, std::initializer_list<std::string_view> words) {
  const std::string name = absl::AsciiStrToLower(ShortMethodName(method.text()));
  return std::ranges::any_of(words, [&](auto word) { return absl::StrContains(name, word); });
}

// "ReentrantLock" for "java.util.concurrent.locks.ReentrantLock$NonfairSync".
std::string_view OuterClassOf(std::string_view name) {
  return WithoutPackage(name.substr(0, name.find('$')));
}

bool IsLockClass(std::string_view name) {
  return (name.starts_with("java.util.concurrent.locks.") && name.ends_with("Sync")) ||
         name == "java.util.concurrent.locks.StampedLock";
}

}  // namespace

class Places::Classifier {
 public:
  Classifier(Places& places, const ThreadSpan& span, bool is_served)
      : span_(span), state_(span.state), is_served_(is_served) {
    const Items items = span.stack.items();
    std::vector<uint32_t> stack;
    stack.reserve(items.size());
    frames_.reserve(items.size());
    OwnFrames own;
    for (size_t i = 0; i < items.size(); ++i) {
      const Value& frame = items[i];
      const Method& method = places.MethodOf(frame, items.code(i));
      stack.push_back(method.code);
      if (!method.is_java && frames_.empty() &&
          absl::StrContains(frame.text(), "ObjectMonitor::enter") && state_ != JvmState::kRunnable)
        state_ = JvmState::kBlocked;
      if (!method.is_java || method.is_hidden) continue;
      frames_.push_back(&method);
      own.Add(frames_.size(), method.rank);
      place_.traits |= method.traits;
    }
    if (!stack.empty() && places.keeps_stacks_) place_.stack = Value::Packed(places.pool_, stack);
    const auto at = [&](uint32_t place) {
      return place != 0 ? frames_[place - 1]->value : Value();
    };
    place_.site = at(own.site());
    place_.entry = at(own.entry());
    place_.call = at(own.call());
    stack.clear();
    for (uint32_t place = own.entry(); place != 0 && place >= own.site(); --place) {
      const Method& method = *frames_[place - 1];
      if (own.IsOnPath(place, method.rank) && (stack.empty() || stack.back() != method.code))
        stack.push_back(method.code);
    }
    if (!stack.empty()) place_.path = Value::Packed(places.pool_, stack);
    place_.has_own_code = own.rank() == CodeRank::kOwn;
  }

  Place Run() && {
    const std::string_view blocker = span_.blocker.text();
    if (state_ == JvmState::kBlocked) {
      return Is(ThreadState::kLock,
                blocker.empty() ? "monitor" : fmt::format("monitor of {}", blocker));
    }
    if (state_ == JvmState::kInitializing)
      return Is(ThreadState::kLock,
                fmt::format("initialization of {}", blocker.empty() ? "a class" : blocker));
    if (!frames_.empty() && state_ <= JvmState::kWaitingInNative)
      state_ = MechanismOf(frames_.front()->value.text()).value_or(state_);
    // The JVM's own threads have no Java frames. A profiler may give their native ones.
    if (state_ == JvmState::kRunnable)
      return Is(span_.stack.is_null() ? ThreadState::kIdle : ThreadState::kRunning);
    if (state_ == JvmState::kInNative && (frames_.empty() || frames_.front()->wait == nullptr))
      return Is(ThreadState::kRunning);
    if (place_.has(kLooksUpName)) return Is(ThreadState::kIo, "name lookup");
    const KnownWait* wait = FindWait();
    if (state_ == JvmState::kParked && IsLockClass(blocker) &&
        (wait == nullptr ||
         (wait->state != ThreadState::kIdle && wait->state != ThreadState::kLock)))
      return Is(ThreadState::kLock, OuterClassOf(blocker));
    return wait != nullptr ? OfKnownWait(*wait) : OfOtherWait();
  }

 private:
  Place Is(ThreadState state, std::string_view what = "") {
    place_.state = state;
    place_.what = what;
    return std::move(place_);
  }

  // Own frames that a cut stack has lost may well have been there.
  bool has_work() const {
    return place_.has_own_code || place_.handles_work() || span_.is_truncated;
  }

  // An outer method knows better what the wait is for, except that a lock or a socket stays one.
  const KnownWait* FindWait() const {
    const KnownWait* found = nullptr;
    for (const Method* method : frames_) {
      if (method->rank == CodeRank::kOwn) break;
      const KnownWait* wait = method->wait;
      if (wait == nullptr) continue;
      const bool is_settled = found != nullptr && (found->state == ThreadState::kIo ||
                                                   found->state == ThreadState::kLock);
      if (!is_settled || wait->state == ThreadState::kIdle ||
          (wait->state == found->state && wait->what != "HTTP response"))
        found = wait;
    }
    return found;
  }

  // It has started the service, and now only keeps the JVM alive.
  bool IsMainWaitingForExit(size_t most_frames) const {
    const auto depth = std::ranges::count_if(
        frames_, [](const Method* one) { return one->rank != CodeRank::kJdk; });
    return !place_.handles_work() && !frames_.empty() &&
           static_cast<size_t>(depth) <= most_frames &&
           absl::StrContains(frames_.back()->value.text(), ".main(");
  }

  Place OfKnownWait(const KnownWait& wait) {
    constexpr std::string_view kWaitsForExit[] = {"CountDownLatch", "end of a thread",
                                                  "end of an executor", "promise of Netty"};
    const bool is_client = place_.has(kInDatabaseClient | kInOtherClient);
    bool is_idle = false;
    switch (wait.state) {
      case ThreadState::kIdle:
        // A client can wait for its answer in a selector too.
        if (!wait.what.empty() && place_.handles_work()) return Is(ThreadState::kIo, wait.what);
        is_idle = true;
        break;
      case ThreadState::kIo:
        is_idle = (wait.what.ends_with("read") || wait.what == "socket") &&
                  !place_.handles_work() &&
                  (place_.has(kListens) ||
                   (!is_client && (is_served_ || (!has_work() && wait.what != "file read"))));
        break;
      case ThreadState::kFuture:
        is_idle = IsIn(kWaitsForExit, wait.what) && (!has_work() || IsMainWaitingForExit(8));
        break;
      case ThreadState::kPool:
        is_idle = wait.what.starts_with("permit") && !has_work();
        break;
      case ThreadState::kSleep:
        is_idle = !has_work() || IsMainWaitingForExit(2);
        break;
      default:
        break;
    }
    place_.users = wait.users;
    return is_idle ? Is(ThreadState::kIdle) : Is(wait.state, wait.what);
  }

  // A queue, a condition or a bare wait. An idle worker parks just as a starved one does, so only
  // the code that waits can tell.
  Place OfOtherWait() {
    if (!has_work() || IsMainWaitingForExit(2)) return Is(ThreadState::kIdle);
    if (state_ == JvmState::kWaitingInNative || state_ == JvmState::kInNative) {
      return Is(ThreadState::kIo,
                frames_.empty() ? "native call"
                                : "native call " + ShortMethodName(frames_.front()->value.text()));
    }
    // The JDK's method that was called.
    const auto caller = std::ranges::find_if(
        frames_, [](const Method* one) { return one->rank != CodeRank::kJdk; });
    const std::string_view called =
        caller != frames_.begin() && caller != frames_.end() ? caller[-1]->value.text() : "";
    if (state_ == JvmState::kSleeping || absl::StrContains(called, "LockSupport.parkNanos("))
      return Is(ThreadState::kSleep);
    const std::string_view type = OuterClassOf(ClassOfMethod(called));
    const bool is_queue = type.ends_with("Queue") || type.ends_with("Deque");
    const std::string object = is_queue ? fmt::format("item of {}", type)
                               : span_.blocker.is_null() || type == "AbstractQueuedSynchronizer"
                                   ? "signal"
                                   : fmt::format("signal of {}", span_.blocker.text());
    const Value waiter = caller != frames_.end() ? (*caller)->value : Value();
    if (!HasWord(waiter, {"threadpool", "workerpool", "executor", ".run", ".lambda$"}) &&
        HasWord(waiter, {"pool", "borrow", "acquire", "checkout", "lease", "getconn", "takeconn",
                         "permit"}))
      return Is(ThreadState::kPool, object);
    if (!HasWord(waiter, {".run", ".lambda$", "loop"}) && !is_queue &&
        HasWord(waiter, {"result", "reply", "response", "future", "answer"}))
      return Is(ThreadState::kFuture, object);
    if (place_.handles_work())
      return Is(is_queue ? ThreadState::kPool : ThreadState::kFuture, object);
    if (place_.path.items().size() < 2 || !is_queue ||
        HasWord(waiter,
                {".run",   ".lambda$", ".call", "loop",     "work",   "task",    "job",  "message",
                 "event",  "request",  "queue", "next",     "poll",   "receive", "recv", "read",
                 "consum", "process",  "drain", "dispatch", "listen", "batch",   "idle", "wait"}))
      return Is(ThreadState::kIdle);
    return Is(ThreadState::kPool, object);
  }

  const ThreadSpan& span_;
  JvmState state_;
  const bool is_served_;
  // The visible Java frames, from the top down.
  std::vector<const Method*> frames_;
  Place place_;
};

std::string EndpointText(const ThreadSpan& span) {
  const std::string_view address = span.address.text();
  if (address.empty()) return std::string(span.file.text());
  return span.is_inbound ? fmt::format("client {}", address)
                         : fmt::format("{}:{}", address, span.port);
}

Value Place::WaitingFor(const ThreadSpan& span) const {
  std::string text = what;
  if (const std::string endpoint = EndpointText(span);
      state == ThreadState::kIo && !endpoint.empty())
    text += " " + endpoint;
  const bool is_pinned = span.carried_id != 0 && state != ThreadState::kRunning;
  return Value::TextOrNull(is_pinned ? fmt::format("{}{}(pinned)", text, text.empty() ? "" : " ")
                                     : text);
}

const Places::Method& Places::MethodOf(const Value& value, size_t code) {
  if (code >= by_code_.size()) by_code_.resize(2 * code + 1);
  auto& [known, method] = by_code_[code];
  if (method == nullptr || !known.Is(value)) method = &MethodNamed(known = value);
  return *method;
}

const Places::Method& Places::MethodNamed(const Value& value) {
  const auto [known, is_new] = methods_.try_emplace(value.text());
  Method& method = known->second;
  if (!is_new) return method;
  const std::string_view text = value.text();
  const std::string_view type = ClassOfMethod(text);
  if (!text.empty()) method.value = Value::Named({text}, {value.brief()}, {}, {});
  method.code = pool_->CodeOf(method.value);
  method.is_java = !type.empty();
  if (!method.is_java) return method;
  method.rank = own_code_.RankOf(type);
  method.is_hidden = IsHiddenClass(type);
  method.traits = TraitsOf(text);
  method.wait = FindKnownWait(text);
  return method;
}

const Place& Places::Of(const ThreadSpan& span) {
  const bool is_served = span.is_inbound || span.file.text() == "stdin";
  const auto [known, is_new] =
      places_.try_emplace({span.stack, span.state, span.blocker, is_served});
  if (is_new) {
    known->second = Classifier(*this, span, is_served).Run();
    known->second.number = ++count_;
  }
  return known->second;
}

}  // namespace jfrview
