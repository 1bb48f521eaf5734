#include "tool/commands/command_table.h"

namespace jfrview {
namespace {

constexpr Command kCommands[] = {
    {"triage", "Say what is wrong, since when, and where in the code", "[OPTION]... SOURCE...", 1,
     "a source", "maxage maxsize from to app compare fail-on format limit width secrets views",
     RunTriage, "With the source all, it shows a line for each JVM, worst first.\n",
     "  jfrview triage 4711\n"
     "  jfrview triage all\n"
     "  jfrview triage --from 14:02 --to 14:05 app.jfr\n"
     "  jfrview triage --compare yesterday.jfr today.jfr\n"
     "  jfrview triage --maxage 2m --fail-on warning --format json 4711\n",
     true},
    {"view", "Show a view as a table", "[OPTION]... VIEW SOURCE...", 2, "a view and a source", "*",
     RunView, "",
     "  jfrview view hot-methods app.jfr\n"
     "  jfrview view --maxage 5m --format json gc 4711\n"
     "  jfrview view --from 14:02 --to 14:05 --compare previous hot-methods 4711\n"
     "  jfrview view --stack 'com.shop.Cart.total' callees app.jfr\n"
     "  jfrview view allocation-by-site /tmp/2026_01_31_14_02_30_4711\n",
     true},
    {"query", "Run SQL over the events", "[OPTION]... SQL SOURCE...", 2,
     "SQL in quotes and a source", "*", RunQuery, "",
     "  jfrview query 'SHOW EVENTS' app.jfr\n"
     "  jfrview query 'SHOW FIELDS SocketRead' app.jfr\n"
     "  jfrview query 'SELECT host, SUM(duration) FROM SocketRead GROUP BY host' 4711\n",
     true},
    {"flame", "Make a flame graph", "[OPTION]... SOURCE...", 1, "a source",
     "type flame:format flame:output maxage maxsize from to thread stack app compare limit secrets",
     RunFlame,
     "The page is self-contained. If stdout is a terminal, it is written to a new file, "
     "flame-TYPE.html.\n",
     "  jfrview flame 4711\n"
     "  jfrview flame --type allocation --output allocation.html app.jfr\n"
     "  jfrview flame --maxage 5m --compare previous 4711\n"
     "  jfrview flame --format pprof --type locks app.jfr > locks.pprof\n",
     true},
    {"report", "Write one HTML file with findings, charts, flame graphs and tables",
     "[OPTION]... SOURCE...", 1, "a source",
     "report:output maxage maxsize from to app compare secrets views", RunReport,
     "The page is self-contained. If stdout is a terminal, it is written to a new file, "
     "report.html.\n",
     "  jfrview report 4711\n"
     "  jfrview report --from 14:02 --to 14:20 --output incident.html app.jfr\n",
     true},
    {"list", "List the running JVMs and how they are, and the data of dead ones",
     "[OPTION]... [DIRECTORY]...", 0, "", "format views", RunList,
     "It looks for repositories and stores in /tmp, in TMPDIR, beside those of running JVMs, and "
     "in each "
     "DIRECTORY.\n"
     "The column Age shows how old the newest data is.\n",
     "  jfrview list\n"
     "  jfrview list --format json /var/lib/app/jfr\n"},
    {"attach", "Load the agent into a running JVM, and have it start a recording",
     "PID [OPTION=VALUE]...", 1, "a pid", "", RunAttach,
     "Root can attach to any user's JVM, also in a container. Paths are as the JVM sees them.\n",
     "  jfrview attach 4711\n"
     "  jfrview attach 4711 settings=profile maxage=2h keep=/var/log/app\n"},
    {"record", "Have a running JVM record more events for a while", "[OPTION]... PID", 1, "a pid",
     "duration record:events time", RunRecord,
     "The events go into the JVM's running recording, where all other commands find them.\n"
     "It returns at once, and the JVM itself stops when the time is up.\n"
     "By default it adds exceptions, waits from 1 ms, and twice the CPU samples.\n",
     "  jfrview record --duration 30s 4711\n"
     "  jfrview record --duration 5m --events JavaExceptionThrow 4711\n"
     "  jfrview record --duration 1m --time com.shop.Cart::total 4711\n"},
    {"watch", "Show vital signs and a view, refreshed each second", "[OPTION]... [SOURCE]", 0, "",
     "view maxage maxsize thread stack app secrets views", RunWatch,
     "It needs a terminal. Without a source, it starts with the list of JVMs.\n"
     "The last line of the screen lists the keys. Press q to quit.\n",
     "  jfrview watch\n"
     "  jfrview watch 4711\n"
     "  jfrview watch --view allocation-by-site --maxage 5m 4711\n"},
    {"follow", "Print events as a JVM records them, until it ends", "[OPTION]... SOURCE", 1,
     "a source", "events categories json exact stack-depth secrets maxage maxsize", RunFollow,
     "It starts now, or as far back as --maxage says. With --json each event is one line of JSON.\n"
     "Only one live source can be followed at a time. If no JVM is writing to the source, all of "
     "it is\n"
     "printed, and you can name several such sources.\n",
     "  jfrview follow --events GarbageCollection 4711\n"
     "  jfrview follow --json --maxage 1m --events 'Socket*' 4711 | jq .values.host\n"},
    {"metrics", "Print vital signs and findings in Prometheus's format", "[OPTION]... SOURCE...", 1,
     "a source", "maxage app views", RunMetrics,
     "Each source has its own series. The window is that of the findings.\n",
     "  jfrview metrics all\n"
     "  jfrview metrics 4711\n",
     true, true},
    {"serve", "Serve those metrics, and profiles, over HTTP", "[OPTION]... SOURCE...", 1,
     "a source", "listen allow-host pprof maxage app views", RunServe,
     "It runs until it is stopped, and looks for the JVMs of all and name:GLOB at each scrape.\n",
     "  jfrview serve all\n"
     "  jfrview serve --pprof --listen unix:jfrview.sock 'name:shop*'\n",
     true, true},
    {"export", "Write the events as Parquet tables", "[OPTION]... SOURCE...", 1, "a source",
     "export:output events categories service host maxage from to", RunExport,
     "It writes whole chunks, so the tables can reach further back than --maxage. A chunk that is\n"
     "exported again replaces its rows. Secrets are masked.\n",
     "  jfrview export --output tables --host web-1 app.jfr\n"
     "  jfrview export --output tables --events 'ExecutionSample,GC*' --maxage 1h all\n",
     false, true},
    {"mcp", "Answer an AI assistant, by the Model Context Protocol", "[OPTION]...", 0, "", "views",
     RunMcp, "The assistant starts it, and talks to it on stdin and stdout.\n", "  jfrview mcp\n"},
    {"print", "Print events, as the JDK's 'jfr print' does", "[OPTION]... SOURCE...", 1, "a source",
     "events categories json xml exact stack-depth secrets maxage maxsize from to", RunPrint, "",
     "  jfrview print --events CPULoad,GarbageCollection app.jfr\n"
     "  jfrview print --json --categories 'GC,Java*' --stack-depth 64 app.jfr\n"
     "  jfrview print --maxage 1m --events ThreadDump 4711\n"},
    {"summary", "Count the events of each type, as 'jfr summary' does", "[OPTION]... SOURCE...", 1,
     "a source", "maxage maxsize from to", RunSummary, "",
     "  jfrview summary app.jfr\n"
     "  jfrview summary --maxage 10m 4711\n"},
    {"metadata", "Show the types and their fields, as 'jfr metadata' does", "[OPTION]... SOURCE...",
     1, "a source, whose event types it shows", "events categories ids maxage maxsize from to",
     RunMetadata, "",
     "  jfrview metadata --events 'Thread*' app.jfr\n"
     "  jfrview metadata --categories GC 4711\n"},
    {"scrub", "Copy a source without the events and values that must not be shared",
     "[OPTION]... SOURCE... [FILE]", 1, "a source and the file to write",
     "include-events exclude-events include-categories exclude-categories include-threads "
     "exclude-threads where maxage maxsize from to redact redact-pattern redact-secrets "
     "pseudonymize",
     RunScrub,
     "Without FILE, app.jfr goes to app-scrubbed.jfr. An event is kept if it passes all filters.\n"
     "It cannot tell what is secret in exception messages or your own events, so check the "
     "result.\n",
     "  jfrview scrub --redact-secrets --pseudonymize app.jfr shared.jfr\n"
     "  jfrview scrub --exclude-events 'Initial*' --redact JavaExceptionThrow.message app.jfr\n"
     "  jfrview scrub --maxage 5m --redact-pattern '[0-9]{16}' 4711 incident.jfr\n"},
    {"assemble", "Save a source as one finished file", "[OPTION]... SOURCE... FILE", 2,
     "a source and the file to write", "maxage maxsize from to", RunAssemble,
     "It copies whole chunks, so the file can reach further back than --maxage. Secrets stay in "
     "it.\n",
     "  jfrview assemble /tmp/2026_01_31_14_02_30_4711 app.jfr\n"
     "  jfrview assemble --maxage 5m 4711 incident.jfr\n"},
    {"disassemble", "Split a source into smaller files", "[OPTION]... SOURCE...", 1, "a source",
     "output max-chunks max-size maxage maxsize from to", RunDisassemble, "",
     "  jfrview disassemble --max-chunks 1 --output parts app.jfr\n"
     "  jfrview disassemble --max-size 50m app.jfr\n"},
};

}  // namespace

std::string Command::Details() const {
  constexpr std::string_view kDefaultWindow =
      "For a running JVM, the default window is the last 10 minutes, up to 32 MB.\n";
  return fmt::format("{}{}", details, has_default_window ? kDefaultWindow : "");
}

std::span<const Command> ToolCommands() { return kCommands; }

}  // namespace jfrview
