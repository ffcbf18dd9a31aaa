import type { Grant } from "./effect.ts";
import { grantLabels, listed } from "./strings.ts";

/** `folder` is for an approval that means something else in another one, such as `rm -r build`. */
export function grantFor(kind: keyof typeof grantLabels, subject = "", folder = ""): Grant {
  return { id: [kind, subject, folder].filter(Boolean).join("\n"), label: grantLabels[kind](subject) };
}

const JOINT = "\0";

/** One answer to several questions, so that "always" leaves none of them to be asked again. */
export function jointGrant(grants: readonly Grant[]): Grant {
  const labels = new Map(grants.map(({ id, label }) => [id, label]));
  return { id: [...labels.keys()].join(JOINT), label: listed([...labels.values()], "; ") };
}

export function isGranted({ id }: Grant, granted: ReadonlySet<string>): boolean {
  return [...granted].some((joint) => joint.split(JOINT).includes(id));
}
