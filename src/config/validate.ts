import * as v from "valibot";
import { SettingsFailure } from "../common/failure.ts";
import { strings } from "./strings.ts";

/** `where` is a file or a line, and `prefix` goes before the key at fault. */
export function validate<S extends v.GenericSchema>(
  schema: S,
  value: unknown,
  where: string,
  prefix = "",
): v.InferOutput<S> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new SettingsFailure(`${where}: ${problem(prefix + (v.getDotPath(issue) ?? ""), issue)}`);
}

// A wrong value is repeated only where a word or number belongs: anything else could be a key.
function problem(key: string, { type, expected, received, input }: v.BaseIssue<unknown>): string {
  if (expected === "never") return strings.unknownKey(key);
  if (input === undefined) return strings.missing(key);
  switch (type) {
    case "picklist":
      return strings.notOneOf(key, received, (expected ?? "").replace(/[()"]/g, "").replaceAll(" |", ","));
    case "number":
    case "integer":
      return strings.notNumber(key, received);
    case "min_value":
      return strings.tooSmall(key, received, (expected ?? "").replace(">=", ""));
    case "boolean":
      return strings.notOneOf(key, received, "true, false");
    case "array":
      return strings.notList(key);
    case "string":
    case "union":
      return strings.notText(key);
    default:
      return strings.notObject(key);
  }
}

/** People and older tools write an empty value to mean "not set". */
export function withoutUnset(values: object): Record<string, unknown> {
  const isSet = ([key, value]: [string, unknown]): boolean =>
    typeof value === "string" ? value.trim() !== "" : value != null && !(key === "maxTokens" && value === 0);
  return Object.fromEntries(Object.entries(values).filter(isSet));
}
