const DOMAINS = {
  openai: ["openai.com"],
  azure: [
    "openai.azure.com",
    "cognitiveservices.azure.com",
    "services.ai.azure.com",
    "openai.azure.us",
    "openai.azure.cn",
  ],
  gemini: ["generativelanguage.googleapis.com"],
  openrouter: ["openrouter.ai"],
  deepseek: ["deepseek.com"],
  kimi: ["moonshot.ai", "moonshot.cn", "kimi.com"],
  glm: ["bigmodel.cn", "z.ai"],
  qwen: ["aliyuncs.com"],
  together: ["together.xyz", "together.ai"],
};

export type Vendor = keyof typeof DOMAINS;

/** Whose service this is, where that changes the request. What others need is learned as quirks. */
export function vendorOf(baseUrl: string): Vendor | undefined {
  const host = `.${new URL(baseUrl).hostname}`;
  return (Object.keys(DOMAINS) as Vendor[]).find((vendor) =>
    DOMAINS[vendor].some((domain) => host.endsWith(`.${domain}`)),
  );
}
