import { sha256 } from "../../common/hash.ts";
import { hasVariable } from "../../config/variables.ts";
import type { Proposal } from "../../config/workspace.ts";
import { scrubEnvironment } from "../../policy/environment.ts";
import { remembered } from "../../storage/workspace-record.ts";
import type { Host } from "../host.ts";
import { strings } from "./strings.ts";

type Consent = "given" | "refused" | "unasked" | "untrusted";

const REFUSED = "refused:";

function idOf({ key, value, source }: Proposal): string {
  return sha256(JSON.stringify([key, value, source.root]));
}

export function consentTo(host: Host, proposal: Proposal): Consent {
  if (!host.trusted()) return "untrusted";
  const answers = remembered(host.roots(), "consents").all();
  const id = idOf(proposal);
  if (id in answers) return "given";
  return REFUSED + id in answers ? "refused" : "unasked";
}

/** Either answer is kept, and holds until the value changes. False if none was given. */
export async function askConsent(host: Host, proposal: Proposal): Promise<boolean> {
  const { key, value, source } = proposal;
  const detail = `${source.label}\n${JSON.stringify(key)}: ${maskedJson(value)}`;
  const given = await host.person?.confirm(strings.useWorkspaceSetting, detail);
  if (given === undefined) return false;
  const answers = remembered(host.roots(), "consents");
  if (given) answers.add(idOf(proposal), key);
  else answers.add(REFUSED + idOf(proposal), strings.refusedLabel(key));
  return true;
}

export function forgetConsents(host: Host): void {
  const answers = remembered(host.roots(), "consents");
  for (const id of Object.keys(answers.all())) answers.remove(id);
}

/** The exact value, with literal keys masked and invisible characters spelt out. */
function maskedJson(value: unknown): string {
  const isSecret = (name: string, item: unknown): boolean =>
    typeof item === "string" && !hasVariable(item) && !(name in scrubEnvironment({ [name]: item }));
  return JSON.stringify(value, (name, item) => (isSecret(name, item) ? "••••" : item), 2).replace(
    /[\p{Cf}\x7f-\x9f]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}
