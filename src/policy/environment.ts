/** Matched against a name with its separators removed, so that `API_KEY`, `apiKey` and `api-key` are one. */
const SECRET_PHRASE =
  /token(?!izer)|secret|passw(or)?d|passphrase|(api|private|access)key|authorization|credential/i;
/** Too short to look for inside other words: `MYSQL_PWD` and `STRIPE_KEY`, but not `PWD` or `KEYMAP`. */
const SECRET_ENDING = /_(keys?|pass|pwd|pat|auth)$/i;

/** A header may carry one of these, but programs need them. */
const ESSENTIAL = /^(PATH|HOME|PWD|USER|USERNAME|USERPROFILE|LOGNAME|HOSTNAME|LANG)$/;

/** In upper case, since Windows ignores it. It only grows: a key stays one after its config is gone. */
const withheld = new Set<string>();

/** Keeps these from every child of this process, whatever their names say. */
export function withholdVariables(names: readonly string[]): void {
  for (const name of names.map((it) => it.toUpperCase())) if (!ESSENTIAL.test(name)) withheld.add(name);
}

/** The environment for a child process: without any variable that is known or named to hold a secret. */
export function scrubEnvironment(env: Readonly<Record<string, string | undefined>>): Record<string, string> {
  const kept = Object.entries(env).filter(
    (entry): entry is [string, string] =>
      entry[1] !== undefined && !namesSecret(entry[0]) && !withheld.has(entry[0].toUpperCase()),
  );
  return Object.fromEntries(kept);
}

export function namesSecret(name: string): boolean {
  return SECRET_PHRASE.test(name.replace(/[^a-z]/gi, "")) || SECRET_ENDING.test(name);
}
