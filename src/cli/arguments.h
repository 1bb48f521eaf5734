#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "views/request.h"

namespace jfrview {

struct Arguments {
  Request request;
  std::vector<std::string> positional;
  bool help = false;
};

// Options are `--key value` or `--key=value`, anywhere before a `--`.
StatusOr<Arguments> ParseArguments(std::span<const std::string_view> words);

}  // namespace jfrview
