// Reading, querying and rewriting recordings.
#pragma once

#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "jfrview/result.h"
#include "jfrview/value.h"

namespace jfrview::jfr {

namespace internal {
class Change;
class ChunkEvents;
class Pass;
struct OpenRecording;
struct PathName;
}  // namespace internal

// A path that Recording::Bind has checked. Threads and recordings may share it.
template <typename T>
class Path {
  friend class Event;
  friend class Recording;
  explicit Path(std::shared_ptr<const internal::PathName> name) : name_(std::move(name)) {}

  std::shared_ptr<const internal::PathName> name_;
};

// Valid until the next event, and so is all that it gives by pointer or reference. Secrets are not
// masked.
class JFRVIEW_EXPORT Event {
 public:
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  const EventType& type() const;
  Time start() const;
  Time end() const;
  Duration duration() const;

  // Paths are those of SQL, such as "eventThread.javaName" and "stackTrace.topFrame". Fails if the
  // event's type has none such.
  Result<Value> Get(std::string_view path) const;

  // Null if the value is, or if the event's type has no such path of this type. It allocates for
  // each thread, class and method of a chunk, and for text beyond ASCII, but not for each event.
  template <typename T>
  const T* Get(const Path<T>& path) const {
    const Value* value = Read(path.name_);
    return value != nullptr ? value->As<T>() : nullptr;
  }

 private:
  friend class internal::Change;
  friend class internal::ChunkEvents;
  friend class EditableEvent;
  explicit Event(internal::ChunkEvents& chunk) : chunk_(chunk) {}
  const Value* Read(const std::shared_ptr<const internal::PathName>& path) const;

  internal::ChunkEvents& chunk_;
};

class JFRVIEW_EXPORT EditableEvent : public Event {
 public:
  // For one of the event's own fields. Get still gives the old value. A wrong name or value makes
  // the whole rewrite fail, so that nothing stays by mistake. An array can only be emptied, by
  // null. A thread, class or stack trace gets only what a Value holds, and so no class loader or
  // frame type. The file's span grows to hold an event that moves, and never shrinks.
  void Set(std::string_view field, const Value& value);

 private:
  friend class internal::Change;
  EditableEvent(internal::ChunkEvents& chunk, internal::Change& change)
      : Event(chunk), change_(change) {}

  internal::Change& change_;
};

// One pass over events as they are stored, which is not by time. It holds one chunk in memory.
class JFRVIEW_EXPORT Events {
 public:
  class Iterator {
   public:
    using value_type = Event;
    using difference_type = std::ptrdiff_t;

    const Event& operator*() const { return *event_; }
    const Event* operator->() const { return event_; }
    Iterator& operator++() {
      event_ = events_->Next();
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t) const { return event_ == nullptr; }

   private:
    friend class Events;
    explicit Iterator(Events& events) : events_(&events), event_(events.Next()) {}

    Events* events_;
    const Event* event_;
  };

  Events(Events&&) noexcept;
  Events& operator=(Events&&) noexcept;
  ~Events();

  Iterator begin() { return Iterator(*this); }
  static std::default_sentinel_t end() { return {}; }

  // Read them after the loop: what could not be read was passed over, and has a note.
  Notes notes() const;

 private:
  friend class Recording;
  explicit Events(std::unique_ptr<internal::Pass> pass);
  const Event* Next();

  std::unique_ptr<internal::Pass> pass_;
};

enum class Flow : std::uint8_t { kContinue, kStop };

struct Handler {
  // As for Recording::Read.
  std::string types;
  std::function<Flow(const Event&)> handle;
};

enum class Verdict : std::uint8_t { kKeep, kDrop };

struct Column {
  std::string name;
  std::string label;
  Unit unit = Unit::kNone;
};

// Threads, classes and methods are text here, as views show them, and a stack trace is a List.
struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Value>> rows;
  Notes notes;
};

// As the tool takes them, without the dashes: {{"maxage", "5m"}}.
using Options = std::map<std::string, std::string>;

// A window of the data that a source had when it was opened. Cheap to copy. Threads may share it.
class JFRVIEW_EXPORT Recording {
 public:
  // A source is a file, packed or not, a repository, the pid of a JVM, or "-". Several are read as
  // one. `window` takes maxage, maxsize, from and to; without them it is everything.
  static Result<Recording> Open(const std::string& source, const Options& window = {});
  static Result<Recording> OpenAll(const std::vector<std::string>& sources,
                                   const Options& window = {});

  // Of the data in the window. Equal if there is none.
  Time start() const;
  Time end() const;
  std::vector<EventType> types() const;

  // `types` are full names, short names or globs, joined by commas.
  Events Read(const std::string& types = "*") const;

  // Gives each event to all handlers of its type, until one says to stop.
  Notes Dispatch(const std::vector<Handler>& handlers) const;

  // T is one of those that a Value can hold. Fails unless one of `types` has the path, with that
  // type.
  template <typename T>
  Result<Path<T>> Bind(const std::string& types, std::string_view path) const {
    auto name = BindAs(types, path, T());
    if (!name.ok()) return name.error();
    return Path<T>(*std::move(name));
  }

  // These take the options limit, thread, stack, secrets and views, and mask secrets by default.
  Result<Table> View(const std::string& name, const Options& options = {}) const;
  Result<Table> Query(const std::string& sql, const Options& options = {}) const;

  // Copies the events that `decide` keeps to a new file, with only the constants that they need.
  // The file appears whole or not at all, and replaces none. Only its owner can read it.
  Result<Notes> Rewrite(const std::string& path,
                        const std::function<Verdict(EditableEvent&)>& decide) const;

 private:
  explicit Recording(std::shared_ptr<const internal::OpenRecording> state)
      : state_(std::move(state)) {}
  Result<std::shared_ptr<const internal::PathName>> BindAs(const std::string& types,
                                                           std::string_view path,
                                                           const Value& example) const;

  std::shared_ptr<const internal::OpenRecording> state_;
};

}  // namespace jfrview::jfr
