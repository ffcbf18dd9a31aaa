/** With no `accept-encoding`, a server may compress as it likes. */
export const BASE_HEADERS = { "user-agent": "chatmd-agent", "accept-encoding": "identity" } as const;

/** Shorter values, such as `true` or a port, are no secrets, and occur by chance. */
export const SHORTEST_SECRET = 8;

export type NamedValue = [name: string, value: string];

/** Those of a server's headers, query values or variables that may be keys, less any `Bearer` before them. */
export function possibleSecrets(values: readonly NamedValue[]): NamedValue[] {
  return values
    .map(([name, value]): NamedValue => [name, value.replace(/^(Bearer|Basic) /i, "")])
    .filter(([, value]) => value.length >= SHORTEST_SECRET);
}
