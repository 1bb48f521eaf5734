#include "tool/commands/arguments.h"

#include <unistd.h>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include "base/path_option.h"
#include "base/quantity.h"

namespace jfrview {

namespace {

using Text = std::string_view;

// --json, --xml and --exact.
Option<Arguments> StyleFlag(Text name, Text description, PrintSyntax syntax) {
  return {name, "", description, [syntax](Arguments& arguments, Text text) {
            ASSIGN_OR_RETURN(const bool on, ParseBoolean(text));
            PrintStyle& style = arguments.style;
            if (!on) return OkStatus();
            if (style.exact || style.syntax != PrintSyntax::kText)
              return UsageError("only one of --json, --xml and --exact can be given");
            style.syntax = syntax;
            style.exact = syntax == PrintSyntax::kText;
            return OkStatus();
          }};
}

StatusOr<std::string> ParseNotEmpty(Text text) {
  if (text.empty()) return UsageError("expected a name");
  return std::string(text);
}

StatusOr<FlameFormat> ParseFlameFormat(Text text) {
  if (absl::EqualsIgnoreCase(text, "html")) return FlameFormat::kHtml;
  if (absl::EqualsIgnoreCase(text, "collapsed")) return FlameFormat::kCollapsed;
  if (absl::EqualsIgnoreCase(text, "pprof")) return FlameFormat::kPprof;
  return UsageError("expected html, collapsed or pprof");
}

// As jcmd takes an option, unless there is a file of that name.
bool IsKeyAndValue(Text word) {
  const size_t end = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
  return end != 0 && end != Text::npos && word[end] == '=' && !word.starts_with('-') &&
         access(std::string(word).c_str(), F_OK) != 0;
}

// jcmd needs them around a value with spaces.
Text WithoutQuotes(Text value) {
  const bool is_quoted = value.size() >= 2 && value.front() == value.back() &&
                         (value.front() == '"' || value.front() == '\'');
  return is_quoted ? value.substr(1, value.size() - 2) : value;
}

// An option of scrub that can be given any number of times.
template <typename Add>
Option<Arguments> Repeating(Text name, Text hint, Text description, Add add) {
  const auto set = [add](Arguments& arguments, Text text) {
    if (text.empty()) return UsageError("it is empty");
    add(arguments.scrub, std::string(text));
    return OkStatus();
  };
  return {name, hint, description, set, true};
}

std::vector<Option<Arguments>> ScrubOptions() {
  using Rules = ScrubRules&;
  using List = const std::string&;
  return {
      Repeating("include-events", "LIST",
                "Keep only these event types: names or globs, joined by commas",
                [](Rules rules, List list) {
                  rules.selection.included_types.push_back({.events = list});
                }),
      Repeating("exclude-events", "LIST", "Remove these event types",
                [](Rules rules, List list) {
                  rules.selection.excluded_types.push_back({.events = list});
                }),
      Repeating("include-categories", "LIST", "Keep only the event types of these categories",
                [](Rules rules, List list) {
                  rules.selection.included_types.push_back({.categories = list});
                }),
      Repeating("exclude-categories", "LIST", "Remove the event types of these categories",
                [](Rules rules, List list) {
                  rules.selection.excluded_types.push_back({.categories = list});
                }),
      Repeating("include-threads", "LIST", "Keep only the events of these threads",
                [](Rules rules, List list) { rules.selection.included_threads.push_back(list); }),
      Repeating("exclude-threads", "LIST", "Remove the events of these threads",
                [](Rules rules, List list) { rules.selection.excluded_threads.push_back(list); }),
      {"where", "SQL", "Keep only the events for which this is true. A missing field is NULL",
       [](Arguments& arguments, Text text) {
         arguments.scrub.selection.condition = text;
         return OkStatus();
       }},
      Repeating("redact", "TYPE.FIELD", "Blank these fields, joined by commas. TYPE can be a glob",
                [](Rules rules, List list) { rules.redaction.fields.push_back(list); }),
      Repeating("redact-pattern", "REGEX", "Mask every match of this pattern in all text",
                [](Rules rules, List pattern) { rules.redaction.patterns.push_back(pattern); }),
      {"redact-secrets", "", "Mask the passwords and tokens that views mask",
       [](Arguments& arguments, Text text) {
         return Store(arguments.scrub.redaction.secrets, ParseBoolean(text));
       }},
      {"pseudonymize", "", "Replace hosts, paths, users and threads with names such as host-1",
       [](Arguments& arguments, Text text) {
         return Store(arguments.scrub.redaction.pseudonyms, ParseBoolean(text));
       }},
  };
}

// As JFR's filter takes it. Views show a method with a dot, so that is understood too.
StatusOr<std::string> ParseTimedMethod(Text text) {
  std::string method(text.substr(0, text.find('(')));
  const auto fits = [](char c) {
    return absl::ascii_isalnum(c) || !absl::ascii_isascii(c) ||
           Text("_$.:<>@").find(c) != Text::npos;
  };
  if (method.empty() || !std::ranges::all_of(method, fits))
    return UsageError("expected a method or a class, as in com.shop.Cart::total");
  const size_t dot = method.rfind('.');
  if (method.find(':') == Text::npos && dot != Text::npos && absl::ascii_islower(method[dot + 1]))
    method.replace(dot, 1, "::");
  return method;
}

std::vector<Option<Arguments>> RecordOptions() {
  return {{"duration", "TIME", "For how long to record, from 1s to 1h. The default is 1m",
           [](Arguments& arguments, Text text) {
             RETURN_IF_ERROR(Store(arguments.duration, ParseTimespan(text)));
             const bool fits =
                 arguments.duration >= absl::Seconds(1) && arguments.duration <= absl::Hours(1);
             return fits ? OkStatus() : UsageError("expected a time from 1s to 1h");
           }},
          {"record:events", "LIST",
           "The event types to switch on: full or short names, or globs, joined by commas",
           [](Arguments& arguments, Text text) {
             return Store(arguments.filter.events, ParseNotEmpty(text));
           }},
          {"time", "CLASS::METHOD",
           "Count and time the calls of this method, or of all of a class. It needs JDK 25",
           [](Arguments& arguments, Text text) {
             return Store(arguments.timed_methods.emplace_back(), ParseTimedMethod(text));
           },
           true}};
}

std::vector<Option<Arguments>> FleetOptions() {
  const auto text_in = [](std::string Arguments::* member) {
    return [member](Arguments& arguments, Text text) {
      return Store(arguments.*member, ParseNotEmpty(text));
    };
  };
  return {
      {"listen", "ADDRESS", "IP:PORT or unix:PATH. The default is 127.0.0.1:9779",
       text_in(&Arguments::listen)},
      {"allow-host", "NAME", "A name by which clients may reach the server, besides its IP address",
       [](Arguments& arguments, Text text) {
         if (text.empty() || text.find_first_of(":/*, ") != Text::npos)
           return UsageError("expected one whole name, without a port");
         arguments.allowed_hosts.emplace_back(text);
         return OkStatus();
       },
       true},
      {"pprof", "", "Also serve profiles, at /debug/pprof/profile",
       [](Arguments& arguments, Text text) {
         return Store(arguments.has_pprof, ParseBoolean(text));
       }},
      {"export:output", "DIRECTORY", "Where the tables are. It is made if need be",
       [](Arguments& arguments, Text text) {
         return Store(arguments.output_directory, ParsePathOption(text));
       }},
      {"service", "NAME", "The service of all rows, in place of the one that is inferred",
       text_in(&Arguments::service)},
      {"host", "NAME", "The host of all rows. For a running JVM it is this machine by default",
       text_in(&Arguments::host)}};
}

std::vector<Option<Arguments>> OwnOptions() {
  return {
      {"events", "LIST", "Only these event types: full or short names, or globs, joined by commas",
       [](Arguments& arguments, Text text) {
         return Store(arguments.filter.events, ParseNotEmpty(text));
       }},
      {"categories", "LIST", "Only the event types of these categories, such as GC or 'Java*'",
       [](Arguments& arguments, Text text) {
         return Store(arguments.filter.categories, ParseNotEmpty(text));
       }},
      StyleFlag("json", "Print JSON", PrintSyntax::kJson),
      StyleFlag("xml", "Print XML", PrintSyntax::kXml),
      StyleFlag("exact", "Print text, with numbers and times in full", PrintSyntax::kText),
      {"stack-depth", "N", "How many frames of each stack trace to show, by default 5",
       [](Arguments& arguments, Text text) {
         return Store(arguments.style.stack_depth, ParseInteger(text, 0, INT32_MAX));
       }},
      {"view", "VIEW", "The view to start with. By default it is the findings and the threads",
       [](Arguments& arguments, Text text) {
         return Store(arguments.request.view, ParseNotEmpty(text));
       }},
      {"ids", "", "Also show the ids of the types",
       [](Arguments& arguments, Text text) {
         return Store(arguments.with_ids, ParseBoolean(text));
       }},
      {"output", "DIRECTORY", "Where to write the files, by default the current directory",
       [](Arguments& arguments, Text text) {
         return Store(arguments.output_directory, ParsePathOption(text));
       }},
      {"flame:output", "FILE",
       "Write to this new file instead of stdout. Its extension can set the format",
       [](Arguments& arguments, Text text) {
         return Store(arguments.output_file, ParsePathOption(text));
       }},
      {"report:output", "FILE", "Write to this new file instead of stdout",
       [](Arguments& arguments, Text text) {
         return Store(arguments.output_file, ParsePathOption(text));
       }},
      {"flame:format", "FORMAT", "html, collapsed or pprof",
       [](Arguments& arguments, Text text) {
         return Store(arguments.flame_format, ParseFlameFormat(text));
       }},
      {"fail-on", "SEVERITY",
       "Exit with 3 on a finding of at least this severity: info, warning or critical",
       [](Arguments& arguments, Text text) {
         arguments.fail_on = SeverityNamed(absl::AsciiStrToLower(text));
         return arguments.fail_on ? OkStatus() : UsageError("expected info, warning or critical");
       }},
      {"max-chunks", "N", "The maximum number of chunks per file; 5 unless --max-size is given",
       [](Arguments& arguments, Text text) {
         return Store(arguments.max_chunks, ParseInteger(text, 1, INT32_MAX));
       }},
      {"max-size", "SIZE", "The maximum size of a file, unless a single chunk is larger",
       [](Arguments& arguments, Text text) {
         if (ParseByteSize(text).value_or(1) == 0) return UsageError("expected at least 1");
         return Store(arguments.max_file_size, ParseByteSize(text));
       }},
  };
}

}  // namespace

std::vector<Option<Arguments>> ToolOptions(std::string_view names) {
  std::vector<Option<Arguments>> all;
  for (Option<Request>& option : RequestOptions(Frontend::kTool)) {
    all.push_back({option.name, option.value_hint, option.description,
                   [set = std::move(option.set)](Arguments& arguments, Text text) {
                     return set(arguments.request, text);
                   }});
  }
  if (names == "*") return all;
  for (Option<Arguments>& option : OwnOptions()) all.push_back(std::move(option));
  for (Option<Arguments>& option : ScrubOptions()) all.push_back(std::move(option));
  for (Option<Arguments>& option : RecordOptions()) all.push_back(std::move(option));
  for (Option<Arguments>& option : FleetOptions()) all.push_back(std::move(option));
  std::vector<Option<Arguments>> chosen;
  for (const Text name : absl::StrSplit(names, ' ')) {
    std::copy_if(all.begin(), all.end(), std::back_inserter(chosen),
                 [&](const auto& option) { return option.name == name; });
  }
  for (Option<Arguments>& option : chosen) option.name.remove_prefix(option.name.find(':') + 1);
  return chosen;
}

StatusOr<Arguments> ParseArguments(std::span<const std::string_view> words,
                                   std::vector<Option<Arguments>> known) {
  Arguments arguments;
  // attach has none, and passes such words on to the agent.
  const bool takes_options = !known.empty();
  OptionSetter options(std::move(known), arguments);
  bool options_ended = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (!options_ended && takes_options && IsKeyAndValue(word)) {
      const size_t equals = word.find('=');
      RETURN_IF_ERROR(options.Set(word.substr(0, equals), WithoutQuotes(word.substr(equals + 1))));
    } else if (options_ended || !word.starts_with('-') || word == "-" ||
               word.find('\n') != std::string_view::npos) {
      arguments.positional.emplace_back(word);
    } else if (word == "--") {
      options_ended = true;
    } else if (word == "--help" || word == "-h") {
      arguments.help = true;
    } else {
      const std::string_view setting = word.substr(word.starts_with("--") ? 2 : 1);
      const std::string_view name = setting.substr(0, setting.find('='));
      ASSIGN_OR_RETURN(const Option<Arguments>* option, options.Find(name));
      std::string_view value = "true";
      if (name.size() < setting.size()) {
        value = setting.substr(name.size() + 1);
      } else if (!option->value_hint.empty()) {
        if (++i == words.size())
          return UsageError("--{} needs a value: {}", name, option->value_hint);
        value = words[i];
      }
      RETURN_IF_ERROR(options.Set(name, value));
    }
  }
  arguments.style.mask_secrets = !arguments.request.show_secrets;
  return arguments;
}

}  // namespace jfrview
