// A read-only HTTP server with bounds on its connections. Only this knows cpp-httplib.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tool/serve/listener.h"

namespace jfrview {

struct HttpRequest {
  std::string path;
  std::multimap<std::string, std::string> parameters;
};

struct HttpReply {
  int status = 200;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
};

// Calls `answer`, on several threads, for each GET or HEAD whose Host is an IP address, localhost
// or one of `hosts`. It returns only if it fails.
Status ServeHttp(Listener listener, std::vector<std::string> hosts,
                 std::function<HttpReply(const HttpRequest&)> answer);

}  // namespace jfrview
