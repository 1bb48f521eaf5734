#include "tool/manual/man_page.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "protocol/agent_options.h"
#include "tool/commands/command_table.h"
#include "views/render/help.h"

namespace jfrview {
namespace {

// As whole lines that roff takes for text, and prints so that they can be pasted into a shell.
std::string Roff(std::string_view text) {
  std::string lines;
  for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    lines +=
        "\\&" + absl::StrReplaceAll(line, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}}) + "\n";
  }
  return lines;
}

std::string RoffList(const HelpEntries& entries) {
  std::string list;
  for (const auto& [name, text] : entries)
    list += ".TP\n.B " + Roff(absl::StripAsciiWhitespace(name)) + Roff(text + ".");
  return list;
}

std::string RoffExample(std::string_view lines) { return ".PP\n.nf\n" + Roff(lines) + ".fi\n"; }

std::string RoffCommand(const Command& command) {
  return ".SS " + Roff(fmt::format("jfrview {} {}", command.name, command.operands)) +
         Roff(fmt::format("{}.\n{}", command.summary, command.Details())) +
         RoffList(OptionEntries(ToolOptions(command.options), Frontend::kTool)) +
         RoffExample(command.examples);
}

}  // namespace

std::string ManPage() {
  std::string page = ".TH JFRVIEW 1 \"\" \"jfrview " JFRVIEW_VERSION
                     "\"\n.nh\n.ad l\n"
                     ".SH NAME\njfrview \\- show JDK Flight Recorder data, and say what is wrong\n"
                     ".SH SYNOPSIS\n" +
                     RoffExample(
                         "jfrview COMMAND [OPTION]... [SOURCE]...\n"
                         "java -agentpath:libjfrview.so[=OPTION=VALUE,...] ...\n"
                         "jcmd PID JFR.view VIEW [OPTION=VALUE]...\n"
                         "jcmd PID JFR.query [OPTION=VALUE]... SQL\n");
  page += ".SH DESCRIPTION\n" + Roff(kAboutTool) +
          Roff("Its agent starts a recording in a JVM of JDK 8 to 25, and answers jcmd from it.") +
          ".PP\n" + Roff(kAboutSources) + Roff(kAboutSeveralSources) + ".SH COMMANDS\n";
  for (const Command& command : ToolCommands()) page += RoffCommand(command);
  page += ".SH AGENT OPTIONS\n" + RoffList(OptionEntries(AgentOptionTable(), Frontend::kJcmd));
  page += ".SH JCMD OPTIONS\n" +
          RoffList(OptionEntries(RequestOptions(Frontend::kJcmd), Frontend::kJcmd)) + ".SH VIEWS\n";
  std::vector<HelpSection> sections = ViewSections(Catalog::Builtin());
  sections.push_back(OtherViews());
  for (const auto& [heading, entries] : sections)
    page += ".SS " + Roff(heading) + RoffList(entries);
  page += ".SH EXIT STATUS\n" +
          RoffList({{"0", "The tool gave an answer. If the answer is partial, a note says so"},
                    {"1", "A problem with the data"},
                    {"2", "A usage error"},
                    {"3", "triage --fail-on had a finding of the given severity or worse"}});
  page +=
      ".SH ENVIRONMENT\n" +
      RoffList(
          {{"JFRVIEW_AGENT", "The library that attach loads"},
           {"NO_COLOR", "Switches colours off"},
           {"TMPDIR",
            "Where compressed files are unpacked, and where list looks for the data of dead JVMs"},
           {"TZ", "The zone of the times that are given and shown"}});
  return page + ".SH SEE ALSO\n" +
         Roff("jcmd(1), jfr(1), and the manual in share/doc/jfrview, where jfrview is installed.");
}

}  // namespace jfrview
