/** Matched against a name with its separators removed, so that `API_KEY`, `apiKey` and `api-key` are one. */
const SECRET_PHRASE =
  /token(?!izer)|secret|passw(or)?d|passphrase|(api|private|access)key|authorization|credential/i;
/** Too short to look for inside other words: `MYSQL_PWD` and `STRIPE_KEY`, but not `PWD` or `KEYMAP`. */
const SECRET_ENDING = /_(keys?|pass|pwd|pat|auth)$/i;

/** The environment for a child process: without any variable whose name says that it holds a secret. */
export function scrubEnvironment(env: Readonly<Record<string, string | undefined>>): Record<string, string> {
  const kept = Object.entries(env).filter(
    (entry): entry is [string, string] => entry[1] !== undefined && !namesSecret(entry[0]),
  );
  return Object.fromEntries(kept);
}

function namesSecret(name: string): boolean {
  return SECRET_PHRASE.test(name.replace(/[^a-z]/gi, "")) || SECRET_ENDING.test(name);
}
