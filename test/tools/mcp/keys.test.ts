// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the settings' own variables.
import { expect, test } from "vitest";
import { scrubEnvironment } from "../../../src/policy/environment.ts";
import { commandEnvironment } from "../../../src/tools/command/environment.ts";
import { createServerLog } from "../../../src/tools/mcp/log.ts";
import { scratchHome } from "../../support/scratch.ts";
import { configs, scratchHost } from "../../support/settings.ts";
import { nodeServer, openPool, smallServer } from "./support/pool.ts";

const KEY = "planted-0123456789abc";

test.each([
  [["--header", `Authorization: Bearer ${KEY}`]],
  [[`--header=Authorization:Bearer ${KEY}`]],
  [["-H", `X-Tenant: ${KEY}`]],
  [["run", "-e", `GITHUB_TOKEN=${KEY}`]],
  [[`https://example.com/mcp/?a=b&tavilyApiKey=${KEY}&c=d`]],
  [[`https://example.com/s/${KEY}/mcp`]],
  [[`https://${KEY}@example.com/repo`]],
  [["--key", KEY]],
  [["--config", JSON.stringify({ region: "eu", apiKey: KEY })]],
  [["-c", `exec server --auth '${KEY}' --quiet`]],
])("the key in %j is hidden, in the line and by itself", (args) => {
  const { redact } = createServerLog(nodeServer("x.js", args));
  expect(redact(`${args.join(" ")} ${KEY}`)).not.toContain("planted");
});

test("arguments that are no keys stay readable", () => {
  const args = [
    "--keymap",
    "programmer",
    "-e",
    "REGION=eu-central",
    "https://example.com/llama-3-8b-instruct/mcp",
  ];
  expect(createServerLog(nodeServer("x.js", args)).redact(args.join(" "))).toBe(args.join(" "));
});

test("a key in a server's address is hidden", () => {
  const { redact } = createServerLog({
    transport: "auto",
    url: `https://example.com/${KEY}/mcp`,
    headers: {},
  });
  expect(redact(`Cannot POST /${KEY}/mcp`)).toBe("Cannot POST /${key}/mcp");
});

test("a result loses its keys, and keeps what may be data", async () => {
  scratchHome();
  const env = { SVC_KEY: KEY, REGION: "eu-central-1", DB: "pg://me:postgres@db/x" };
  const { text } = openPool({ s: smallServer({}, { env }).config });
  const content = [{ type: "text", text: `${KEY} eu-central-1 postgres` }];
  expect(await text("s.reply", { content, isError: true })).toBe("${SVC_KEY} ${REGION} ${password}");
  expect(await text("s.reply", { content })).toMatch(/^\[hidden key \w+\] eu-central-1 postgres$/);
});

test.each([
  ["SONAR_PROJECT_KEY", "my-company-frontend-app", false],
  ["OAUTH_TOKEN_URL", "https://login.example.com/oauth2/token", false],
  ["GOOGLE_APPLICATION_CREDENTIALS", "keys/project-4f3a9c1b2d7e.json", false],
  ["API_KEY", "your-api-key-goes-here", false],
  ["MAX_TOKEN", "10000000", false],
  ["AWS_SECRET_ACCESS_KEY", "/Jalr/Utn7EMI/K7MDENG/bPxRf/CYzEXAM/LEKE", true],
  ["AUTH_TOKEN", "a-token-that-i-made-up", true],
  ["DB_PASSWORD", "Summer2024", true],
])("in data, %s=%s is hidden: %s", (name, text, isHidden) => {
  const { redactContent } = createServerLog(nodeServer("x.js", [], { env: { [name]: text } }));
  expect(redactContent({ type: "text", text }).text !== text).toBe(isHidden);
});

test("a variable that the settings use as a key reaches no command and no other server", async () => {
  const hidden = ["V_LLM", "V_HEADER", "V_ENV", "V_ARG", "V_URL", "V_OAUTH"];
  const kept = ["V_FOLDER", "V_REGION", "V_UNCONFIRMED", "USER"];
  const headers = { "X-Team": "${env:V_HEADER}", "X-User": "${env:USER}" };
  const { load } = scratchHost({
    env: Object.fromEntries([...hidden, ...kept].map((name) => [name, "value"])),
    files: { ".mcp.json": JSON.stringify({ mcpServers: { w: { headers: { a: "${V_UNCONFIRMED}" } } } }) },
    file: {
      ...configs({ work: { type: "openai", apiKey: "${env:V_LLM}", headers } }),
      "chatmd.mcpServers": {
        local: {
          command: "x",
          args: ["${env:V_FOLDER}", "--header", "Authorization: Bearer ${env:V_ARG}"],
          env: { SVC_KEY: "${env:V_ENV}", REGION: "${env:V_REGION}", TOKEN_FILE: "${env:V_FOLDER}/token" },
        },
        web: { url: "https://example.com/?apiKey=${env:V_URL}", oauth: { clientSecret: "${env:V_OAUTH}" } },
      },
    },
  });
  expect((await load()).mcpServers.local.env.SVC_KEY).toBe("value");
  const ofServer = JSON.parse(await openPool({ s: smallServer().config }).text("s.env"));
  for (const env of [commandEnvironment("/none"), scrubEnvironment(process.env), ofServer])
    expect([...hidden, ...kept].filter((name) => name in env)).toEqual(kept);
});
