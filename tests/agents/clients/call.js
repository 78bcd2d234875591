// Calls voiceprompt with the TypeScript MCP SDK, and prints what comes back as JSON lines.
// Its argument is {server, request}. `server` is {command, args, env} or {url, token}.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const { server, request } = JSON.parse(process.argv[2]);
const print = (value) => console.log(JSON.stringify(value));

const client = new Client({ name: "test", version: "1" });
await client.connect(
  server.url
    ? new StreamableHTTPClientTransport(new URL(server.url), {
        requestInit: { headers: { Authorization: `Bearer ${server.token}` } },
      })
    : new StdioClientTransport(server),
);
print((await client.listTools()).tools);

const progress = [];
const call = (name, given) =>
  client.callTool({ name, arguments: given }, undefined, { onprogress: (p) => progress.push(p) });
let result = await call("PromptForUserInput", request);
const wait = () => call("WaitForUserInput", { promptId: result.structuredContent.promptId });

// The SDK drops a notice that it reads together with the result, as it may on a busy machine.
for (let tries = 0; tries < 20 && !progress.length; tries++) await wait();
print({ result, progress });
while (result.structuredContent.pending) result = await wait();
print(result);
await client.close();
