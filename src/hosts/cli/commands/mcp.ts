import type { Host } from "../../../app/host.ts";
import { consentTo } from "../../../app/settings/consent.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { workspaceLayers } from "../../../app/settings/workspace-layers.ts";
import { addServer } from "../../../app/setup/dialogs/add-mcp-server.ts";
import type { ResultContent } from "../../../common/content.ts";
import type { Settings } from "../../../config/settings.ts";
import { splitWorkspaceLayer } from "../../../config/workspace.ts";
import { renderDiagnostics } from "../../../tools/mcp/diagnostics.ts";
import type { McpPool } from "../../../tools/mcp/pool.ts";
import { type Command, EXIT, oneOf, readArguments, type Usage, WrongUsage } from "../command.ts";
import { runInTerminal } from "../dialog.ts";
import { ROOT_FLAG } from "../flags.ts";
import { terminalHost } from "../host.ts";
import { strings } from "../strings.ts";
import { print, printJson, printTable, tell } from "../terminal/output.ts";
import { withEngine } from "../turn.ts";

const ACTIONS = ["status", "add", "prompts", "prompt", "resources", "resource"] as const;

export const usage = {
  operands: "[ACTION]",
  summary: [
    "Check MCP servers, add one, or read prompts and resources",
    "检查或添加 MCP 服务器，读取提示词和资源",
  ],
  actions: {
    status: [
      "Start each server; show its state, tools and last error (default)",
      "启动各服务器，显示其状态、工具和最近的错误（默认）",
    ],
    add: ["Add a server", "添加服务器"],
    "prompts, resources": ["List them", "列出提示词或资源"],
    "prompt SERVER NAME [KEY=VALUE]": [
      'Print a prompt, to pipe into "chatmd run FILE -m -"',
      "打印提示词，可用管道传给“chatmd run FILE -m -”",
    ],
    "resource SERVER URI": ["Print a resource", "打印资源"],
  },
  options: {
    ...ROOT_FLAG,
    json: { help: ["Print the answer as JSON", "以 JSON 打印结果"] },
  },
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  const [word = "status", ...rest] = positionals;
  const action = oneOf("mcp", word, ACTIONS);
  if ((action === "prompt" || action === "resource") && rest.length < 2)
    throw new WrongUsage(strings.needsMcpItem(action));
  const host = terminalHost(values.root);
  if (action === "add") return runInTerminal(host, addServer);
  return withEngine(host, async (engine) => {
    const pool = await engine.mcp();
    const settings = peekSettings(host);
    const problems = Object.values(settings.mcpProblems);
    const leftOut = [...problems, ...declinedServers(host, settings)];
    for (const message of [...settings.warnings, ...leftOut]) tell(message, "warning");
    const { value, show } = await VIEWS[action](pool, rest);
    if (values.json) printJson(value);
    // It would say that none are set up.
    else if (leftOut.length === 0 || pool.status().length > 0) show();
    const troubled = problems.length > 0 || pool.status().some(({ state }) => state !== "running");
    return action === "status" && troubled ? EXIT.failed : EXIT.done;
  });
};

function declinedServers(host: Host, settings: Settings): string[] {
  return workspaceLayers(host)
    .flatMap((layer) => splitWorkspaceLayer(settings, layer).proposals)
    .filter((proposal) => proposal.change.mcpServers && consentTo(host, proposal) === "refused")
    .map(({ key, source }) => strings.declinedServer(JSON.stringify(key), source.label));
}

type View = (pool: McpPool, words: string[]) => Promise<{ value: unknown; show(): void }>;

const VIEWS: Readonly<Record<Exclude<(typeof ACTIONS)[number], "add">, View>> = {
  status: async (pool) => {
    await pool.refresh();
    const servers = pool.status();
    return { value: { servers }, show: () => print(renderDiagnostics(servers)) };
  },
  prompts: async (pool) => {
    const prompts = await pool.prompts();
    const rows = prompts.map((it) => [
      it.server,
      it.name,
      it.arguments.map(({ name }) => `${name}=`).join(" "),
    ]);
    return { value: { prompts }, show: () => printOffers(rows) };
  },
  prompt: async (pool, [server = "", name = "", ...pairs]) => {
    const values = Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2)));
    const messages = await pool.getPrompt(server, name, values);
    return { value: { messages }, show: () => printTexts(messages.flatMap(({ content }) => content)) };
  },
  resources: async (pool) => {
    const resources = await pool.resources();
    return {
      value: { resources },
      show: () => printOffers(resources.map((it) => [it.server, it.uri, it.name])),
    };
  },
  resource: async (pool, [server = "", uri = ""]) => {
    const content = await pool.readResource(server, uri);
    return { value: { content }, show: () => printTexts(content) };
  },
};

function printOffers(rows: readonly string[][]): void {
  if (rows.length === 0) tell(strings.noMcpItems);
  else printTable(rows);
}

function printTexts(content: readonly ResultContent[]): void {
  for (const part of content) print(`${part.type === "text" ? part.text : `[${part.mediaType}]`}\n`);
}
