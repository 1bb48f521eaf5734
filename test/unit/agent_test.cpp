#include <dlfcn.h>
#include <unistd.h>

#include <catch_amalgamated.hpp>

#include "agent/attach/command_line.h"
#include "agent/attach/commands.h"
#include "agent/attach/jcmd_help.h"
#include "agent/jvm/import_slot.h"
#include "protocol/agent_options.h"
#include "protocol/attach_protocol.h"

namespace jfrview {

using namespace std::string_literals;
using State = RequestPrefix::State;

TEST_CASE("a request is whole only at its last byte, in both versions") {
  const std::string bytes = GENERATE("1\0jcmd\0JFR.view gc\0\0\0"s,
                                     "2\0"
                                     "29\0jcmd streaming=1\0JFR.view gc\0"s);
  const size_t word_ends = bytes.find(" gc");
  for (size_t size = 0; size < bytes.size(); ++size) {
    CAPTURE(size);
    const RequestPrefix prefix = RequestPrefix::Parse(std::string_view(bytes).substr(0, size));
    CHECK(prefix.state == State::kPartial);
    CHECK(prefix.command.value_or("?") == (size > word_ends ? "JFR.view" : "?"));
  }
  const RequestPrefix whole = RequestPrefix::Parse(bytes);
  CHECK(whole.state == State::kWhole);
  CHECK(whole.request.operation == "jcmd");
  CHECK(whole.request.first_argument() == "JFR.view gc");
  CHECK(whole.request.Encode() == bytes);
}

TEST_CASE("what is no request is malformed") {
  const std::string bytes = GENERATE("3\0"s, "GET / HTTP/1.1"s, "2\0x\0"s,
                                     "2\0"
                                     "4\0jcmd"s,
                                     "2\0"
                                     "6\0jcmd\0x"s);
  CHECK(RequestPrefix::Parse(bytes).state == State::kMalformed);
}

TEST_CASE("the words of JFR.view") {
  const ViewCommand command =
      ParseViewCommand("  JFR.view maxage=\"20m\"  'a b=c' verbose").value();
  CHECK(command.request.view == "a b=c");
  CHECK(command.request.max_age == absl::Minutes(20));
  CHECK(command.request.verbose);
  CHECK_FALSE(command.request.max_size.has_value());
  CHECK(ParseViewCommand("JFR.view width=9").value().help);
  CHECK(ParseViewCommand("JFR.view new=1 engine=jdk 'a b'").value().line_for_jdk ==
        "JFR.view new=1 'a b'");
}

TEST_CASE("the words of JFR.query") {
  const Request request =
      ParseQueryCommand(R"(JFR.query limit=3  "SELECT "a" FROM b WHERE c='d  e'" )")
          .value()
          .request;
  CHECK(request.limit == 3);
  CHECK(request.query == R"(SELECT "a" FROM b WHERE c='d  e')");
  CHECK(ParseQueryCommand(R"(JFR.query SELECT * FROM "b")").value().request.query ==
        R"(SELECT * FROM "b")");
  CHECK(ParseQueryCommand("JFR.query limit=3").value().help);
}

TEST_CASE("the agent's commands join the list") {
  CHECK(WithOurCommandsListed("0\nAll:\nJFR.dump\nJFR.stop\nhelp\n\nMore") ==
        "0\nAll:\nJFR.dump\nJFR.query\nJFR.stop\nJFR.view\nhelp\n\nMore");
  CHECK(WithOurCommandsListed("0\nAll:\nhelp\n\nMore") ==
        "0\nAll:\nhelp\nJFR.query\nJFR.view\n\nMore");
  for (const char* unchanged : {"0\nAll:\nJFR.query\nJFR.view\n\n", "-1\nno\nno\nno", ""}) {
    CHECK(WithOurCommandsListed(unchanged) == unchanged);
  }
}

TEST_CASE("a bad agent option keeps its default, and the others count") {
  const ParsedAgentOptions parsed =
      ParseAgentOptions("rotate=1s, maxage=2h,,settings=a\"b,precise=FALSE");
  CHECK(parsed.problems.size() == 2);
  CHECK(parsed.options.rotation_period == std::nullopt);
  CHECK(parsed.options.settings == "jfrview");
  CHECK(parsed.options.max_age == absl::Hours(2));
  CHECK_FALSE(parsed.options.precise);
}

TEST_CASE("an import is redirected in one library") {
  static const int kInThisProgram = 0;
  const auto fake = []() -> pid_t { return -42; };
  void* real = dlsym(RTLD_DEFAULT, "getppid");
  REQUIRE(RedirectImport(&kInThisProgram, "getppid", reinterpret_cast<void*>(+fake)).ok());
  CHECK(getppid() == -42);
  CHECK(reinterpret_cast<pid_t (*)()>(real)() >= 0);
  REQUIRE(RedirectImport(&kInThisProgram, "getppid", real).ok());
  CHECK(absl::IsNotFound(RedirectImport(&kInThisProgram, "nothing", real)));
}

}  // namespace jfrview
