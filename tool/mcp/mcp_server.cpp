#include "tool/mcp/mcp_server.h"

#include <cJSON.h>
#include <unistd.h>

#include <memory>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>

#include "base/file.h"
#include "base/lists.h"
#include "base/text.h"
#include "tool/console/console.h"
#include "views/render/json_format.h"

namespace jfrview {
namespace {

constexpr size_t kLongestMessage = 1 << 20;
constexpr size_t kLongestError = 2000;
// The newest first. Nothing that this server uses differs among them.
constexpr std::string_view kProtocolVersions[] = {"2025-11-25", "2025-06-18", "2024-11-05"};

enum class RpcError : int16_t {
  kParse = -32700,
  kInvalidRequest = -32600,
  kNoSuchMethod = -32601,
  kInvalidParameters = -32602,
};

// Each of these gives the member that follows the id in a response.
std::string ErrorMember(RpcError code, std::string_view message) {
  return fmt::format(R"("error":{{"code":{},"message":{}}})", static_cast<int>(code),
                     JsonString(RepairUtf8(Head(message, kLongestError))));
}

std::string ResultMember(std::string_view members) {
  return fmt::format(R"("result":{{{}}})", members);
}

const cJSON* JsonField(const cJSON* object, const char* name) {
  return cJSON_GetObjectItemCaseSensitive(object, name);
}

std::string TextIn(const cJSON* value) {
  return cJSON_IsString(value) != 0 ? RepairUtf8(value->valuestring) : "";
}

std::string Initialize(const cJSON* parameters) {
  const std::string wanted = TextIn(JsonField(parameters, "protocolVersion"));
  return ResultMember(
      fmt::format(R"("protocolVersion":"{}","capabilities":{{"tools":{{}}}},)"
                  R"("serverInfo":{{"name":"jfrview","version":"{}"}},"instructions":{})",
                  IsIn(kProtocolVersions, wanted) ? std::string_view(wanted) : kProtocolVersions[0],
                  JFRVIEW_VERSION, JsonString(kMcpInstructions)));
}

void DescribeTool(std::string* out, const McpTool& tool) {
  std::vector<std::string> properties;
  std::vector<std::string> required;
  for (const McpParameter& one : tool.parameters) {
    properties.push_back(fmt::format(R"("{}":{{"type":"{}","description":{}}})", one.name,
                                     one.is_integer ? "integer" : "string",
                                     JsonString(one.description)));
    if (one.is_required) required.push_back(JsonString(one.name));
  }
  *out += fmt::format(
      R"({{"name":"{}","description":{},"inputSchema":{{"type":"object","properties":{{{}}},)"
      R"("required":[{}],"additionalProperties":false}},)"
      R"("annotations":{{"readOnlyHint":true,"openWorldHint":false}}}})",
      tool.name, JsonString(tool.description), absl::StrJoin(properties, ","),
      absl::StrJoin(required, ","));
}

// Assistants give a pid as a number, and null or "" for what they mean to leave out.
StatusOr<McpArguments> ArgumentsIn(const cJSON* object) {
  McpArguments arguments;
  for (const cJSON* item = object != nullptr ? object->child : nullptr; item != nullptr;
       item = item->next) {
    const bool is_number = cJSON_IsNumber(item) != 0;
    if (!is_number && cJSON_IsString(item) == 0 && cJSON_IsNull(item) == 0)
      return UsageError("the argument {} must be a string or a number", item->string);
    std::string text = is_number ? fmt::format("{}", item->valuedouble) : TextIn(item);
    if (!text.empty()) arguments[item->string] = std::move(text);
  }
  return arguments;
}

// What the assistant can mend is a result, which it gets to see, and not an error of the protocol.
std::string CallTool(const cJSON* parameters, const McpContext& context) {
  const std::string name = TextIn(JsonField(parameters, "name"));
  const std::span<const McpTool> tools = McpTools();
  const auto tool = std::ranges::find(tools, name, &McpTool::name);
  if (tool == tools.end())
    return ErrorMember(RpcError::kInvalidParameters, "Unknown tool: " + name);
  const cJSON* given = JsonField(parameters, "arguments");
  if (given != nullptr && cJSON_IsObject(given) == 0 && cJSON_IsNull(given) == 0)
    return ErrorMember(RpcError::kInvalidParameters, "The arguments must be an object");
  const StatusOr<McpArguments> arguments = ArgumentsIn(given);
  const StatusOr<std::string> answer =
      arguments.ok() ? CallMcpTool(*tool, *arguments, context) : arguments.status();
  const std::string text =
      answer.ok() ? *answer
                  : std::string(Head(RepairUtf8(answer.status().message()), kLongestError));
  return ResultMember(fmt::format(R"("content":[{{"type":"text","text":{}}}],"isError":{})",
                                  JsonString(text), !answer.ok()));
}

std::string Dispatch(const std::string& method, const cJSON* parameters,
                     const McpContext& context) {
  if (parameters != nullptr && cJSON_IsObject(parameters) == 0)
    return ErrorMember(RpcError::kInvalidParameters, "params must be an object");
  if (method == "initialize") return Initialize(parameters);
  if (method == "ping") return ResultMember("");
  if (method == "tools/list")
    return ResultMember(
        fmt::format(R"("tools":[{}])", absl::StrJoin(McpTools(), ",", DescribeTool)));
  if (method == "tools/call") return CallTool(parameters, context);
  return ErrorMember(RpcError::kNoSuchMethod, "Method not found: " + method);
}

std::string Response(std::string_view id, std::string_view member) {
  return fmt::format("{{\"jsonrpc\":\"2.0\",\"id\":{},{}}}\n", id, member);
}

// Empty if the line needs none.
std::string ResponseTo(const std::string& line, const McpContext& context) {
  if (line.size() > kLongestMessage)
    return Response("null", ErrorMember(RpcError::kInvalidRequest, "A message has at most 1 MB"));
  if (absl::StripAsciiWhitespace(line).empty()) return "";
  const std::unique_ptr<cJSON, void (*)(cJSON*)> message(
      cJSON_ParseWithOpts(line.c_str(), nullptr, 1), cJSON_Delete);
  if (message == nullptr) return Response("null", ErrorMember(RpcError::kParse, "Parse error"));
  const auto field = [&](const char* name) { return JsonField(message.get(), name); };
  const cJSON* id = field("id");
  std::string id_text = "null";
  if (cJSON_IsString(id) != 0) id_text = JsonString(TextIn(id));
  if (cJSON_IsNumber(id) != 0 && std::isfinite(id->valuedouble))
    id_text = fmt::format("{}", id->valuedouble);
  // This server asks nothing, so a response is nobody's.
  if (field("method") == nullptr && (field("result") != nullptr || field("error") != nullptr))
    return "";
  if (TextIn(field("jsonrpc")) != "2.0" || cJSON_IsString(field("method")) == 0 ||
      (id != nullptr && id_text == "null"))
    return Response(id_text, ErrorMember(RpcError::kInvalidRequest, "Invalid request"));
  if (id == nullptr) return "";
  return Response(id_text, Dispatch(TextIn(field("method")), field("params"), context));
}

}  // namespace

Status ServeMcp(const McpContext& context) {
  std::string line;
  std::vector<char> buffer(1 << 16);
  while (true) {
    const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) return DataError("cannot read stdin: {}", LastSystemError());
    if (count == 0) return PrintOut(ResponseTo(line, context));
    for (const char c : std::string_view(buffer.data(), count)) {
      if (c == '\n') {
        RETURN_IF_ERROR(PrintOut(ResponseTo(std::exchange(line, {}), context)));
      } else if (line.size() <= kLongestMessage) {
        line += c;
      }
    }
  }
}

}  // namespace jfrview
