#include <string_view>
#include <vector>

#include "cli/commands.h"

int main(int argc, char** argv) {
  return jfrview::RunCommand(std::vector<std::string_view>(argv + 1, argv + argc));
}
