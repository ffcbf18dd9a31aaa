import { Failure } from "../../common/failure.ts";
import type { NamedConfig } from "../../config/named-config.ts";
import { headerValue } from "../../config/variables.ts";
import { strings } from "./strings.ts";

export function required(answer: string): string {
  if (answer) return answer;
  throw new Failure(strings.required);
}

export function unusedName(taken: ReadonlyMap<string, unknown>, name: string): string {
  if (taken.has(name)) throw new Failure(strings.nameTaken(name));
  return required(name);
}

export function cleanKey(pasted: string, { name }: NamedConfig): string {
  const unquoted = pasted.trim().replace(/^(["'])(.*)\1$/, "$2");
  return headerValue("apiKey", unquoted.replace(/^Bearer /, ""), name);
}
