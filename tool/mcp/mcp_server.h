// The Model Context Protocol: JSON-RPC, with one message on each line.
#pragma once

#include "tool/mcp/mcp_tools.h"

namespace jfrview {

// Answers the messages on stdin, one at a time, until that ends.
Status ServeMcp(const McpContext& context);

}  // namespace jfrview
