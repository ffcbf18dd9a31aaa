import * as v from "valibot";
import { PRESETS } from "../common/modes.ts";
import { EFFORTS } from "./profile.ts";

function about<const T>(schema: v.GenericSchema<T>, description: string): v.GenericSchema<T> {
  return v.pipe(schema, v.description(description));
}

const count = (least: number): v.GenericSchema<number> => v.pipe(v.number(), v.integer(), v.minValue(least));
const price = v.pipe(v.number(), v.minValue(0));
const list = v.array(v.string());
const textByName = v.record(v.string(), v.string());

export const OPENAI_APIS = ["auto", "chat", "responses"] as const;

/** What a chat's preamble, a named config and the global settings can each set. */
export const tuningSchema = v.object({
  maxTokens: about(
    count(1),
    "The longest reply, in tokens. For OpenAI reasoning models this includes the thinking.",
  ),
  maxThinkingTokens: about(
    count(0),
    "The thinking budget of Anthropic models, on top of `maxTokens`. When it is not set, the effort decides, or else it is 16000.",
  ),
  reasoningEffort: about(v.picklist(EFFORTS), "How deeply the model thinks."),
  openaiApi: about(
    v.picklist(OPENAI_APIS),
    "The protocol of `openai` configs. `auto` is Responses for OpenAI's own gpt and o models, and Chat Completions otherwise.",
  ),
});

export const apiConfigSchema = v.object({
  type: about(v.picklist(["anthropic", "openai"]), "`openai` serves every OpenAI-compatible endpoint."),
  ...v.partial(
    v.object({
      base_url: about(v.string(), "The endpoint's address. Empty means Anthropic's or OpenAI's own."),
      apiKey: about(v.string(), `The key, or \`\${env:NAME}\`. Leave it out to use the stored key.`),
      model_name: about(v.string(), "The model, unless a chat names another."),
      headers: about(textByName, `Extra HTTP headers. A value may hold \`\${env:NAME}\`.`),
      contextWindow: about(count(1), "The model's context size in tokens, in place of the listed one."),
      toolProtocol: about(
        v.picklist(["auto", "native", "text"]),
        "How tools are called. `auto` turns to text when the endpoint refuses native calls.",
      ),
      prices: about(
        v.object({
          input: price,
          output: price,
          cachedInput: v.optional(price),
          cacheWrite: v.optional(price),
        }),
        "US dollars per million tokens: `input`, `output`, `cachedInput` and `cacheWrite`.",
      ),
      ...tuningSchema.entries,
    }),
  ).entries,
});

export const serverSchema = v.partial(
  v.object({
    command: about(v.string(), "The program of a stdio server."),
    args: about(list, "Its arguments."),
    env: about(v.record(v.string(), v.union([v.string(), v.number(), v.boolean()])), "Its extra variables."),
    cwd: about(v.string(), "Its working folder."),
    url: about(v.string(), "The address of an HTTP server."),
    headers: about(textByName, "Its extra HTTP headers."),
    oauth: about(
      v.partial(
        v.object({
          clientId: v.string(),
          clientSecret: v.string(),
          privateKey: v.string(),
          callbackPort: count(1),
          grant: v.picklist(["authorization_code", "client_credentials"]),
        }),
      ),
      "A registered application to sign in with: `clientId`, and where needed `clientSecret` or `privateKey`, `callbackPort` and `grant`.",
    ),
    transport: about(
      v.picklist(["auto", "streamable-http", "sse", "http", "stdio"]),
      "`auto` tries Streamable HTTP, then SSE. `http` means `streamable-http`.",
    ),
    disabled: about(v.boolean(), "Keeps the entry, but never starts the server."),
    tools: about(list, "The only tools to use. `*` stands for any text."),
    includeTools: about(list, "Another name for `tools`."),
    disabledTools: about(list, "Tools never to use. `*` stands for any text."),
    excludeTools: about(list, "Another name for `disabledTools`."),
  }),
);

const limitsSchema = v.partial(
  v.strictObject({ steps: count(1), tokens: count(1), cost: v.pipe(v.number(), v.minValue(0.0001)) }),
);

/** Every setting, by its name after `chatmd.`. */
export const settingsSchema = v.partial(
  v.object({
    apiConfigs: about(v.record(v.string(), apiConfigSchema), "Model endpoints, by name."),
    selectedConfig: about(v.string(), "The config that answers, unless a chat names another."),
    ...tuningSchema.entries,
    mcpServers: about(v.record(v.string(), serverSchema), "MCP servers, by name."),
    preset: about(v.picklist(PRESETS), "How much the agent may do without asking."),
    rules: about(
      v.partial(v.strictObject({ allow: list, ask: list, deny: list })),
      "Lists named `allow`, `ask` and `deny`, of rules such as `run:git commit`, `read:GLOB`, `write:GLOB` and `mcp:server.tool`. The strictest match wins.",
    ),
    limits: about(
      limitsSchema,
      "The most `steps`, `tokens` or `cost` in US dollars that one run may use before it pauses.",
    ),
    bridgedTools: about(
      list,
      "The language-model tools of other VS Code extensions that the agent may call.",
    ),
    skillMode: about(
      v.picklist(["route", "always"]),
      "`route` shows the model each skill's name and description, and it loads what it needs. `always` sends every selected skill in full.",
    ),
    alwaysLoadedSkills: about(list, "The skills that are sent in full in `route` mode too."),
    assetsPath: about(v.string(), "The folder for long results and images, relative to the chat."),
    autoSaveAfterStreaming: about(v.boolean(), "Save an open chat when a run ends."),
    language: about(
      v.picklist(["auto", "en", "zh-CN"]),
      "The language of messages. `auto` follows the host.",
    ),
  }),
);

export const DEFAULTS = {
  maxTokens: 8000,
  openaiApi: "auto",
  preset: "review",
  skillMode: "route",
  assetsPath: "cmdassets",
  autoSaveAfterStreaming: true,
  language: "auto",
} as const satisfies SettingValues;

export type SettingValues = v.InferOutput<typeof settingsSchema>;
export type Limits = v.InferOutput<typeof limitsSchema>;
export type Tuning = Partial<v.InferOutput<typeof tuningSchema>>;
export type ApiConfig = v.InferOutput<typeof apiConfigSchema>;
export type ServerEntry = v.InferOutput<typeof serverSchema>;
