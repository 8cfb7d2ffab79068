// Searches, reads and orders through `lsearch mcp`, and prints what each tool said.
// node client.mjs VERSION LSEARCH
import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [version, lsearch] = process.argv.slice(2);
const client = new Client(
  { name: "typescript", version: "1" },
  {
    capabilities: { elicitation: { form: {} } },
    versionNegotiation: { mode: version >= "2026" ? { pin: version } : "legacy" },
  },
);

const questions = [];
client.setRequestHandler("elicitation/create", async (request) => {
  questions.push(request.params.message);
  if (questions.length === 1) return { action: "accept", content: { allow: true } };
  // The second is allowed from outside, so this late refusal must change nothing.
  const [waiting] = JSON.parse(execFileSync(lsearch, ["approvals", "list"])).approvals;
  execFileSync(lsearch, ["approvals", "allow", String(waiting.id)]);
  return { action: "decline" };
});

const args = ["mcp", "--timeout", "60000"];
await client.connect(new StdioClientTransport({ command: lsearch, args, env: process.env }));
await client.listTools(); // From here on the SDK checks each result against its output schema.
const use = (name, given) => client.callTool({ name, arguments: given }, { timeout: 120000 });

const search = await use("search", { query: "otters" });
const read = await use("read", { url: search.structuredContent.search.results[0].url });
const snapshot = await use("snapshot", {});
const [field, button] = snapshot.content[0].text.match(/@e\d+/g);
const interact = await use("interact", {
  steps: [
    { action: "fill", element: field, value: "Ada" },
    { action: "click", element: button },
  ],
});
const failed = await use("read", { url: "file:///etc/hostname" });
const spoken = client.getNegotiatedProtocolVersion();
await client.close();
console.log(JSON.stringify({ spoken, questions, read, interact, failed }));
