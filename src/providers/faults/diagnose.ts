import { refusesMedia } from "../media.ts";
import type { WireFault } from "./wire-fault.ts";

/** `overflow` concerns the model's tokens, and `too-large` a server's limit on bytes. */
export type Diagnosis =
  | "transient"
  | "key"
  | "credit"
  | "overflow"
  | "too-large"
  | "tools-refused"
  | "not-found"
  | "rejected"
  | "other";

const CREDIT =
  /insufficient_quota|spend_limit_reached|exceeded_current_quota|^(1113|1308)\b|\bArrearage\b|credit balance is too low|insufficient (balance|credits)|余额不足/i;

/** Qwen words its limit on tokens per minute as OpenAI words an empty account, but for the link. */
const THROTTLED = /tokens per min|error-code#token-limit/i;

const WRONG_KEY =
  /authentication_error|invalid_api_key|API key not valid|pass a valid API key|incorrect API key/i;

const OVERFLOW = anyOf([
  "prompt (is )?too long",
  "prompt exceeds max length",
  "exceeds? (the )?(model's |available )?context (window|limit|size)",
  "context[ _](length|size|window)[ _](has been )?exceed",
  "maximum (context|prompt) length",
  "(input|prompt) token count.* exceeds",
  "reduce the length",
  "longer than the model's context length",
  "loaded with context length of only",
  "cannot truncate prompt with n_keep",
  "greater than the context length",
  "exceeded model token limit",
  "range of input length",
  "input is too long",
]);

const TOOL_USE = "(tools|tool[ _-]?(use|call(s|ing)?)|function[ _-]?call(s|ing)?)";

/** A complaint about `tools[0]` or `tools.0` concerns one schema, not tools as such. */
const NO_PATH = "(?!\\[|\\.?\\w)";

const TOOLS_REFUSED = anyOf([
  `(not|n't|no endpoints found that|no connected provider) supports? (the )?['"\`]?${TOOL_USE}${NO_PATH}`,
  `${TOOL_USE}['"\`]? (is |are )?(currently )?(not |un)(supported|enabled|available)`,
  "tool choice requires --enable-auto-tool-choice",
  "tools param requires --jinja",
  "cannot use tools with stream",
  // LM Studio, when a model's template cannot spell tools or calls.
  "error rendering prompt with jinja template",
  `(unsupported param(eter)?|unknown (name|field|parameter)|unrecognized request arguments? supplied):? ['"\`]?tools${NO_PATH}`,
  "\\btools: extra inputs are not permitted",
]);

const TRANSIENT =
  /overloaded|rate.?limit|(server|api)_error|internal|timeout|timed out|unavailable|resource_exhausted|try again/i;

/** Validators echo the whole request after their complaint, and the chat in it may say anything. */
const COMPLAINT_LENGTH = 600;

export function complaintOf({ message, facts }: WireFault): string {
  return `${facts.labels ?? ""} ${message.slice(0, COMPLAINT_LENGTH)}`;
}

export function diagnose(fault: WireFault, sentTools: boolean): Diagnosis {
  if (fault.source !== "reported") return fault.source === "unusable" ? "other" : "transient";
  const { status, shouldRetry } = fault.facts;
  const complaint = complaintOf(fault);
  const isThrottled = THROTTLED.test(complaint);
  if (status === 402 || (CREDIT.test(complaint) && !isThrottled)) return "credit";
  if (status === 401 || WRONG_KEY.test(complaint)) return "key";
  // A limit on tokens per minute is the plan's, not the model's, whatever it advises.
  if (status === 429 || isThrottled) return (shouldRetry ?? status !== 413) ? "transient" : "other";
  if (OVERFLOW.test(complaint)) return "overflow";
  if (status === 413) return "too-large";
  if (sentTools && TOOLS_REFUSED.test(complaint)) return "tools-refused";
  // llama.cpp and Ollama answer this with 500, and OpenRouter with 404.
  if (refusesMedia(complaint)) return "rejected";
  if (shouldRetry ?? isTransient(status, complaint)) return "transient";
  if (status === 404) return "not-found";
  return status === undefined || status === 400 || status === 422 ? "rejected" : "other";
}

function isTransient(status: number | undefined, complaint: string): boolean {
  if (status === undefined) return TRANSIENT.test(complaint) && !complaint.includes("invalid_request");
  return status === 408 || status === 409 || status >= 500;
}

function anyOf(wordings: readonly string[]): RegExp {
  return new RegExp(wordings.join("|"), "i");
}
