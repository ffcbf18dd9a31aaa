// A server on the official library that speaks the current revision. Run as a program, it speaks no other.
import { appendFileSync } from "node:fs";
import { acceptedContent, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const text = (value) => ({ content: [{ type: "text", text: value }] });

export function currentServer(moreTools = {}) {
  const server = new McpServer({ name: "current", version: "1" });
  server.registerTool("hello", {}, () => text("hello"));
  server.registerTool("greet", {}, ({ mcpReq }) => {
    const answer = acceptedContent(mcpReq.inputResponses, "who");
    if (answer) return text(`hello ${answer.name}`);
    const requestedSchema = { type: "object", properties: { name: { type: "string" } }, required: ["name"] };
    return inputRequired({
      inputRequests: { who: inputRequired.elicit({ message: "Who?", requestedSchema }) },
    });
  });
  for (const [name, run] of Object.entries(moreTools)) server.registerTool(name, {}, run);
  return server;
}

if (process.argv[1] === import.meta.filename) {
  appendFileSync("events.log", "start\n");
  serveStdio(() => currentServer(), { legacy: "reject" });
}
