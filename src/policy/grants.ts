import type { Grant } from "./effect.ts";
import { grantLabels, listed } from "./strings.ts";

/** `scope` is for an approval that means something else in another folder or on another server. */
export function grantFor(kind: keyof typeof grantLabels, subject = "", scope = ""): Grant {
  return { id: [kind, subject, scope].filter(Boolean).join("\n"), label: grantLabels[kind](subject) };
}

const SEPARATOR = "\0";

/** One answer to several questions, so that "always" leaves none of them to be asked again. */
export function jointGrant(grants: readonly Grant[]): Grant {
  const unique = (key: keyof Grant): string[] => [...new Set(grants.map((grant) => grant[key]))];
  return { id: unique("id").join(SEPARATOR), label: listed(unique("label"), "; ") };
}

export function isGranted({ id }: Grant, granted: ReadonlySet<string>): boolean {
  return [...granted].some((joint) => joint.split(SEPARATOR).includes(id));
}
