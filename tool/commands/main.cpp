#include <vector>

#include "tool/commands/run.h"

int main(int argc, char** argv) {
  return jfrview::RunTool(std::vector<std::string_view>(argv + 1, argv + argc));
}
