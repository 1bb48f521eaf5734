// Starts the command in its arguments as a server, makes the calls that stdin lists as JSON, and
// prints the tools and the results.
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args }));
await client.ping();
const { tools } = await client.listTools();
const results = [];
for (const call of JSON.parse(readFileSync(0, "utf8"))) {
  results.push(await client.callTool(call).catch((error) => ({ code: error.code })));
}
console.log(JSON.stringify({ server: client.getServerVersion(), tools, results }));
await client.close();
