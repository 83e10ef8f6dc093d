// This is a client on the TypeScript SDK: node client.js CALLS (URL | COMMAND...).
// It lists the tools, makes the calls, which are a JSON object of arguments by tool, and prints what it gets.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [calls, command, ...args] = process.argv.slice(2);
const transport = command.startsWith("http:")
  ? new StreamableHTTPClientTransport(new URL(command))
  : new StdioClientTransport({ command, args, env: process.env });
const client = new Client({ name: "test", version: "1" });
await client.connect(transport, { timeout: 600_000 }); // the server may have to be compiled first

// The SDK drops a report that arrives together with the result, so reports are taken from the transport.
const deliver = transport.onmessage;
transport.onmessage = (message, extra) => {
  if (message.method === "notifications/progress") console.log("progress", message.params.message);
  deliver(message, extra);
};

try {
  console.log("tools", (await client.listTools()).tools.length);
} catch (error) {
  console.log("no list:", error.message.replace(/\s+/g, " "));
}
for (const [name, values] of Object.entries(JSON.parse(calls))) {
  console.log(JSON.stringify(await client.callTool({ name, arguments: values }, undefined, { onprogress() {} })));
}
await client.close();
