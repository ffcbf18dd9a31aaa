const ASSIGNED_VALUE = /(?:[=:]|\bpassword )\s*(?:"([^"]*)|'([^']*)|(.*?)(?:\s+#|$))/;
const TOKEN = /[\w+/-]{16,}/g;
const VARIABLE_NAME = /^[A-Z\d]+(_[A-Z\d]+)+$/;
const URL_PASSWORD = /(?<=:\/\/[^\s/:]*:)[^\s/@]+(?=@)/g;
const NAMES_SECRET = /pass|pw|secret|token|key|auth|cred|salt/i;
/** Such as `development` or `localhost`, which any output may hold. */
const COMMON_VALUE = /^([a-z]+|(https?:\/\/)?(localhost|127\.0\.0\.1)(:\d+)?\/?)$/;
/** Shorter values, such as a port or `true`, are in any output too. */
const SHORTEST_SECRET = 6;

/** The pieces of a sensitive file's text that must not be shown. */
export function secretValuesIn(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .flatMap((line) => [
      /^(export )?\S+$/.test(line) ? line : "",
      assignedSecret(line),
      ...(line.match(TOKEN) ?? []).filter((token) => !VARIABLE_NAME.test(token)),
      ...(line.match(URL_PASSWORD) ?? []),
    ])
    .filter((secret) => secret.length >= SHORTEST_SECRET && !isRuler(secret));
}

function assignedSecret(line: string): string {
  const value = ASSIGNED_VALUE.exec(line)?.slice(1).join("") ?? "";
  return COMMON_VALUE.test(value) && !NAMES_SECRET.test(line) ? "" : value;
}

function isRuler(text: string): boolean {
  return /^[-=#*_ ]+$/.test(text);
}
