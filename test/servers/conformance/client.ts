// The program that the suite starts. It uses all that a server offers, through the product's own pool.
import { createMcpPool } from "../../../src/tools/mcp/pool.ts";
import { agreeablePerson, memorySecrets } from "../../tools/mcp/support/people.ts";

const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const { signal } = new AbortController();

const pool = createMcpPool({
  roots: () => [],
  secrets: memorySecrets(),
  version: "0.0.0",
  person: agreeablePerson(
    context.client_id && {
      input: async (_, options) => (options?.secret ? context.client_secret : context.client_id),
    },
  ),
});
/** What a user would put in the settings for these scenarios. */
const oauth = {
  "auth/basic-cimd": { clientId: "https://conformance-test.local/client-metadata.json" },
  "auth/client-credentials-basic": {
    clientId: context.client_id,
    clientSecret: context.client_secret,
    grant: "client_credentials",
  },
  "auth/client-credentials-jwt": {
    clientId: context.client_id,
    privateKey: context.private_key_pem,
    grant: "client_credentials",
  },
}[process.env.MCP_CONFORMANCE_SCENARIO];
pool.configure({ suite: { transport: "streamable-http", url: process.argv.at(-1), headers: {}, oauth } });

function argumentsFor(tool, tools) {
  const scripted = context.toolCalls?.find(({ name }) => `suite.${name}` === tool.name);
  if (scripted) return scripted.arguments;
  const samples = { number: 2, string: "text", object: tools.find((other) => other !== tool)?.inputSchema };
  const { required = [], properties } = tool.inputSchema;
  return Object.fromEntries(required.map((key) => [key, samples[properties[key].type]]));
}

async function useEverything() {
  const offered = await pool.tools({ signal, onStatus() {}, onWarning: console.error });
  const tools = offered.filter(({ name }) => name.startsWith("suite."));
  // That scenario's server only lists a tool.
  const listsOnly = process.env.MCP_CONFORMANCE_SCENARIO === "json-schema-ref-no-deref";
  for (const tool of listsOnly ? [] : tools) {
    const call = await tool.prepare(argumentsFor(tool, tools));
    await call.run({ signal, progress() {} });
  }
  if (pool.status()[0].state !== "running") throw new Error(pool.status()[0].lastError);
  for (const { server, name } of await pool.prompts()) await pool.getPrompt(server, name, {});
  for (const { server, uri } of await pool.resources()) await pool.readResource(server, uri);
}

try {
  await useEverything();
} finally {
  await pool.dispose();
}
