import { expect, test } from "vitest";
import { baseUrlOf } from "../../src/config/address.ts";
import { PROVIDERS } from "../../src/config/providers.ts";

const AZURE = "https://x.openai.azure.com";

test.each([
  ["openai", undefined, "https://api.openai.com/v1"],
  ["anthropic", undefined, "https://api.anthropic.com/v1"],
  ["openai", " https://example.com/v1/ ", "https://example.com/v1"],
  ["openai", "https://example.com", "https://example.com/v1"],
  ["openai", "example.com:8443", "https://example.com:8443/v1"],
  ["openai", "localhost:11434", "http://localhost:11434/v1"],
  ["openai", "http://[::1]:8080/", "http://[::1]:8080/v1"],
  ["openai", "https://example.com/v1//chat/completions/", "https://example.com/v1"],
  ["openai", "https://example.com/v1/models#top", "https://example.com/v1"],
  ["openai", "https://example.com/chat/completions", "https://example.com"],
  ["openai", "https://example.com/llm/proxy", "https://example.com/llm/proxy"],
  ["openai", "https://api.perplexity.ai", "https://api.perplexity.ai"],
  ["openai", "https://openrouter.ai/api", "https://openrouter.ai/api/v1"],
  ["openai", "https://api.groq.com", "https://api.groq.com/openai/v1"],
  ["openai", `${AZURE}/`, `${AZURE}/openai/v1`],
  [
    "openai",
    `${AZURE}/openai/deployments/d/chat/completions?api-version=1`,
    `${AZURE}/openai/deployments/d?api-version=1`,
  ],
  ["anthropic", "https://api.deepseek.com/anthropic/", "https://api.deepseek.com/anthropic/v1"],
  ["anthropic", "https://example.com/v1/messages", "https://example.com/v1"],
] as const)("%s %s", (type, pasted, base) => {
  expect(baseUrlOf(type, pasted, "here")).toBe(base);
});

test("a ready-made address is already whole", () => {
  for (const { type, baseUrl } of PROVIDERS.filter((it) => it.baseUrl))
    expect(baseUrlOf(type, `${baseUrl}/`, "here")).toBe(baseUrl);
});

test.each([
  ["http://192.168.1.5:11434", /plain HTTP to 192.168.1.5.*ssh -L/],
  ["http://localhost.example.com", /plain HTTP/],
  ["http://127.0.0.1.example.com", /plain HTTP/],
  ["https://me:hunter2@example.com", /^here: the address holds a user name or password(?!.*hunter2)/],
  ["http://0.0.0.0:8000/v1", /Write localhost/],
  ["0.0.0.0:8000", /Write localhost/],
  [`\${env:URL}`, /holds a variable/],
  [`https://example.com/\${env:TEAM}/v1`, /holds a variable/],
  ["ftp://example.com", /not a web address/],
  ["my server", /not a web address/],
  ["", /not a web address/],
])("%s is refused", (pasted, message) => {
  expect(() => baseUrlOf("openai", pasted, "here")).toThrow(message);
});
