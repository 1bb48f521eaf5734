// Writing a recording that the JDK, from 11 on, and other tools read.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "jfrview/result.h"
#include "jfrview/value.h"

namespace jfrview::jfr {

namespace internal {
class OpenWriter;
}  // namespace internal

struct WriterOptions {
  // Rates go by the time that a file covers. That is from here, or from its earliest event.
  std::optional<Time> start = {};
  // A chunk is held in memory until it has so many bytes. At most 1 GB.
  size_t chunk_size = size_t{12} << 20;
};

// By field name.
using Values = std::vector<std::pair<std::string, Value>>;

// Belongs to one thread. A call that fails with kUsage has changed nothing, and the writer goes on.
class JFRVIEW_EXPORT Writer {
 public:
  // The file appears, whole, at Close. It replaces none, and a writer that is not closed leaves
  // nothing.
  static Result<Writer> Create(const std::string& path, const WriterOptions& options = {});

  Writer(Writer&&) noexcept;
  Writer& operator=(Writer&&) noexcept;
  ~Writer();

  // Names are those of Java. Each type also gets the fields startTime, duration, eventThread and
  // stackTrace, unless it has them. Declaring one after an event was added starts a new chunk.
  Result<> Declare(const EventType& type);

  // A field that is not given is null, or zero if its type has no null. But the duration is then
  // zero, the event ends now, and its thread is the calling one.
  Result<> Add(std::string_view type, const Values& values);

  // The file covers the time up to `end`, or to its latest event.
  Result<> Close(std::optional<Time> end = {});

 private:
  explicit Writer(std::unique_ptr<internal::OpenWriter> state);

  std::unique_ptr<internal::OpenWriter> state_;
};

}  // namespace jfrview::jfr
