import { SettingsFailure } from "../common/failure.ts";
import { strings } from "./strings.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export function fillEnv(text: string, env: Environment, where: string): string {
  return text.replace(/\$\{env:([^}]+)\}/g, (_, name: string) => variable(name, env, where));
}

export function variable(name: string, env: Environment, where: string): string {
  const value = env[name];
  if (typeof value === "string" && value) return value;
  throw new SettingsFailure(`${where}: ${strings.unsetVariable(name)}`);
}

export function hasVariable(text: string): boolean {
  return /\$\{[^}]+\}/.test(text);
}

/** Other tools' spellings of a variable would be sent as they stand, and come back as a wrong key. */
export function refuseBareVariables(values: Readonly<Record<string, unknown>>, where: string): void {
  for (const [key, value] of Object.entries(values)) {
    const found = /\$\{([A-Z_][A-Z\d_]*|[a-z\d_]+)\}|(?:^|\s)\$([A-Z][A-Z\d]*_[A-Z\d_]+)$/.exec(
      String(value),
    );
    const name = found?.[1] ?? found?.[2];
    if (name) throw new SettingsFailure(`${where}: ${strings.bareVariable(key, name)}`);
  }
}

/** A key or header as it can be sent. The value itself never appears in the failure. */
export function headerValue(name: string, value: string, where: string): string {
  if (/^[\t -~]*$/.test(value.trim())) return value.trim();
  throw new SettingsFailure(`${where}: ${strings.badHeader(name)}`);
}

export function mapValues<T, U>(
  record: Readonly<Record<string, T>> | undefined,
  change: (value: T, name: string) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(record ?? {}).map(([name, value]) => [name, change(value, name)]));
}
