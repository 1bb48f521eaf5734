#include "views/request/request.h"

#include <unistd.h>

#include <absl/strings/match.h>

#include "base/path_option.h"
#include "base/quantity.h"

namespace jfrview {
namespace {

constexpr int kMaxWidth = 100'000;
constexpr int kMaxCellHeight = 100'000;

constexpr std::pair<std::string_view, Format> kFormats[] = {{"text", Format::kText},
                                                            {"json", Format::kJson},
                                                            {"csv", Format::kCsv},
                                                            {"markdown", Format::kMarkdown},
                                                            {"collapsed", Format::kCollapsed}};
constexpr std::string_view kFormatNames = "text, json, csv or markdown";

// True for `yes`, false for `no`.
StatusOr<bool> ParseEither(std::string_view text, std::string_view yes, std::string_view no) {
  if (absl::EqualsIgnoreCase(text, yes)) return true;
  if (absl::EqualsIgnoreCase(text, no)) return false;
  return UsageError("expected {} or {}", yes, no);
}

StatusOr<Format> ParseFormat(std::string_view text) {
  for (const auto& [name, format] : kFormats) {
    if (absl::EqualsIgnoreCase(text, name)) return format;
  }
  return UsageError("expected {}", kFormatNames);
}

StatusOr<std::string> ParseGlob(std::string_view text) {
  constexpr size_t kLongest = 256;
  if (text.empty() || text.size() > kLongest)
    return UsageError(
        "expected a name of up to {} bytes, in which * is any text and ? any character", kLongest);
  return std::string(text);
}

StatusOr<std::string> ParseFlameType(std::string_view text) {
  for (const std::string_view type : kProfileTypes) {
    if (absl::EqualsIgnoreCase(text, type)) return std::string(type);
  }
  return UsageError("expected cpu, wall, allocation, native, locks, io or exceptions");
}

Status SetCache(Request& request, std::string_view text) {
  const bool clears = absl::EqualsIgnoreCase(text, "clear");
  const StatusOr<bool> uses = clears ? false : ParseBoolean(text);
  if (!uses.ok()) return UsageError("expected true, false or clear");
  request.uses_cache = *uses;
  request.clears_cache = clears;
  return OkStatus();
}

Status SetComparison(Request& request, std::string_view text, Frontend frontend) {
  const bool is_word = text == kPreviousWindow || text == kDayBefore;
  if (!is_word && (frontend == Frontend::kJcmd || text.empty())) {
    return UsageError(
        "expected previous or yesterday. Only the jfrview tool can compare with another source");
  }
  // It is a likely name for a folder of recordings.
  if (frontend == Frontend::kTool && text == kDayBefore && access("yesterday", F_OK) == 0)
    text = "./yesterday";
  return Store(request.compare, ParsePathOption(text));
}

}  // namespace

std::string_view NameOf(Format format) { return kFormats[static_cast<size_t>(format)].first; }

std::vector<Option<Request>> RequestOptions(Frontend frontend) {
  using Text = std::string_view;
  std::vector<Option<Request>> options = {
      {"maxage", "TIME", "How far back to look, such as 30s, 20m or 2h. 0 is no limit",
       [](Request& request, Text text) { return Store(request.max_age, ParseTimespan(text)); }},
      {"maxsize", "SIZE", "How much of the newest data to read, such as 100m. 0 is no limit",
       [](Request& request, Text text) { return Store(request.max_size, ParseByteSize(text)); }},
      {"from", "TIME", "Where the window starts: 14:02, 14:02:30, ISO 8601, or -5m",
       [](Request& request, Text text) { return Store(request.from, TimeOption::Parse(text)); }},
      {"to", "TIME", "Where the window ends, in the same forms",
       [](Request& request, Text text) { return Store(request.to, TimeOption::Parse(text)); }},
      {"thread", "GLOB", "Only the events of threads whose name matches, such as 'http-*'",
       [](Request& request, Text text) { return Store(request.thread, ParseGlob(text)); }},
      {"stack", "GLOB",
       "Only the events with a matching method on their stack, such as 'com.shop.*'",
       [](Request& request, Text text) { return Store(request.stack, ParseGlob(text)); }},
      {"app", "PACKAGES",
       "The packages of your own code, such as 'com.shop.*'. By default they are inferred",
       [](Request& request, Text text) { return Store(request.app, OwnCode::Parse(text)); }},
      {"compare", frontend == Frontend::kJcmd ? "previous|yesterday" : "previous|yesterday|SOURCE",
       frontend == Frontend::kJcmd
           ? "Compare with the previous window of the same length, or the same a day earlier"
           : "Compare with the previous window, the same a day earlier, or another source",
       [frontend](Request& request, Text text) { return SetComparison(request, text, frontend); }},
      {"type", "TYPE", "For flame: cpu, wall, allocation, native, locks, io or exceptions",
       [](Request& request, Text text) { return Store(request.flame_type, ParseFlameType(text)); }},
      {"roots", "",
       "For heap-growth-by-site: find the field that holds the objects. It pauses the JVM for up "
       "to a second",
       [](Request& request, Text text) { return Store(request.finds_roots, ParseBoolean(text)); }},
      {"format", "FORMAT", kFormatNames,
       [](Request& request, Text text) { return Store(request.format, ParseFormat(text)); }},
      {"limit", "N", "The maximum number of rows. 0 shows all",
       [](Request& request, Text text) {
         return Store(request.limit, ParseInteger(text, 0, INT32_MAX));
       }},
      {"secrets", "mask|show", "Whether passwords and tokens are masked, as they are by default",
       [](Request& request, Text text) {
         return Store(request.show_secrets, ParseEither(text, "show", "mask"));
       }},
      {"width", "N", "The width of the table. By default it follows the content, up to 120",
       [](Request& request, Text text) {
         return Store(request.width, ParseInteger(text, 0, kMaxWidth));
       }},
      {"cell-height", "N", "The number of lines per cell. A stack trace shows one frame per line",
       [](Request& request, Text text) {
         return Store(request.cell_height, ParseInteger(text, 0, kMaxCellHeight));
       }},
      {"truncate", "beginning|end", "Where to cut text that does not fit",
       [](Request& request, Text text) {
         return Store(request.truncate_beginning, ParseEither(text, "beginning", "end"));
       }},
      {"verbose", "",
       "Also show the columns' names, the query, what counts as own code, and the time it took",
       [](Request& request, Text text) { return Store(request.verbose, ParseBoolean(text)); }},
  };
  if (frontend == Frontend::kJcmd) {
    options.push_back({"engine", "jfrview|jdk",
                       "jdk passes the request to the JDK's own JFR.view (JDK 21 and later)",
                       [](Request& request, Text text) {
                         return Store(request.jdk_engine, ParseEither(text, "jdk", "jfrview"));
                       }});
    options.push_back({"cache", "true|false|clear",
                       "false bypasses the agent's cache. clear also empties it", SetCache});
  } else {
    options.push_back(
        {"views", "FILE", "A file with views of your own", [](Request& request, Text text) {
           return Store(request.view_file, ParsePathOption(text));
         }});
  }
  return options;
}

}  // namespace jfrview
