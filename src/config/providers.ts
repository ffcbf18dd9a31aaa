import type { Endpoint } from "./profile.ts";

/** A ready-made config. */
export interface Provider {
  readonly name: string;
  readonly label: string;
  readonly type: Endpoint["type"];
  /** Absent where each user has an address of their own. */
  readonly baseUrl?: string;
  /** Where its key is usually kept. */
  readonly keyVariable?: string;
  /** Where the provider's own SDK looks for another address to send that key to. */
  readonly addressVariable?: string;
  /** Offered before the first refresh of the list. The first is the default. */
  readonly models?: readonly string[];
}

const compatible = (name: string, label: string, baseUrl?: string): Provider => ({
  name,
  label,
  type: "openai",
  baseUrl,
});

export const OFFICIAL = {
  anthropic: {
    name: "anthropic",
    label: "Anthropic",
    type: "anthropic",
    baseUrl: "https://api.anthropic.com/v1",
    keyVariable: "ANTHROPIC_API_KEY",
    addressVariable: "ANTHROPIC_BASE_URL",
    models: ["claude-sonnet-5-6"],
  },
  openai: {
    name: "openai",
    label: "OpenAI",
    type: "openai",
    baseUrl: "https://api.openai.com/v1",
    keyVariable: "OPENAI_API_KEY",
    addressVariable: "OPENAI_BASE_URL",
    models: ["gpt-5.6-terra"],
  },
} as const satisfies Record<Endpoint["type"], Provider>;

export const LOCAL_PROVIDERS: readonly Provider[] = [
  compatible("ollama", "Ollama", "http://127.0.0.1:11434/v1"),
  compatible("lm-studio", "LM Studio", "http://127.0.0.1:1234/v1"),
  compatible("llama-cpp", "llama.cpp", "http://127.0.0.1:8080/v1"),
];

export const PROVIDERS: readonly Provider[] = [
  OFFICIAL.anthropic,
  OFFICIAL.openai,
  {
    ...compatible("deepseek", "DeepSeek", "https://api.deepseek.com/v1"),
    keyVariable: "DEEPSEEK_API_KEY",
    models: ["deepseek-flash", "deepseek-v4-pro"],
  },
  {
    ...compatible("gemini", "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai"),
    keyVariable: "GEMINI_API_KEY",
    models: ["gemini-flash-latest"],
  },
  {
    ...compatible("openrouter", "OpenRouter", "https://openrouter.ai/api/v1"),
    keyVariable: "OPENROUTER_API_KEY",
    models: ["openrouter/auto"],
  },
  compatible("azure", "Azure OpenAI"),
  compatible("groq", "Groq", "https://api.groq.com/openai/v1"),
  compatible("together", "Together", "https://api.together.ai/v1"),
  compatible("qwen", "Qwen", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1"),
  compatible("qwen-cn", "Qwen (中国)", "https://dashscope.aliyuncs.com/compatible-mode/v1"),
  compatible("kimi", "Kimi", "https://api.moonshot.ai/v1"),
  compatible("kimi-cn", "Kimi (中国)", "https://api.moonshot.cn/v1"),
  compatible("glm", "GLM", "https://api.z.ai/api/paas/v4"),
  compatible("glm-cn", "GLM (中国)", "https://open.bigmodel.cn/api/paas/v4"),
  ...LOCAL_PROVIDERS,
];

/** The ready-made provider on the same origin as this address. */
export function providerAt(address: string): Provider | undefined {
  const { origin } = new URL(address);
  return PROVIDERS.find(({ baseUrl }) => baseUrl?.startsWith(`${origin}/`));
}
