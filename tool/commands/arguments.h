// The words after a command's name, and the table of the tool's options.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "query/decode/event_filter.h"
#include "tool/print/event_printer.h"
#include "tool/scrub/scrub.h"
#include "views/request/request.h"
#include "views/result/severity.h"

namespace jfrview {

enum class FlameFormat : uint8_t { kHtml, kCollapsed, kPprof };

struct Arguments {
  Request request;
  EventFilter filter;
  PrintStyle style;
  bool with_ids = false;
  // Of flame.
  std::optional<FlameFormat> flame_format;
  std::string output_file;
  // Of triage.
  std::optional<Severity> fail_on;
  ScrubRules scrub;
  // Of record.
  absl::Duration duration = absl::Minutes(1);
  std::vector<std::string> timed_methods;

  // Of serve.
  std::string listen = "127.0.0.1:9779";
  std::vector<std::string> allowed_hosts;
  bool has_pprof = false;
  // Of export, in place of what its sources tell.
  std::string service;
  std::string host;
  // Of export and disassemble.
  std::string output_directory;
  std::optional<int> max_chunks;
  std::optional<uint64_t> max_file_size;
  std::vector<std::string> positional;
  bool help = false;
};

// The options of these names, which spaces separate. "*" is all those of a request. Where two
// commands have options of one name, that of the later is "flame:format" or the like.
std::vector<Option<Arguments>> ToolOptions(std::string_view names);

// Options are `--key value`, `--key=value` or `key=value`, anywhere before a `--`.
StatusOr<Arguments> ParseArguments(std::span<const std::string_view> words,
                                   std::vector<Option<Arguments>> known);

}  // namespace jfrview
