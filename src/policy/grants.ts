import type { Grant } from "./effect.ts";
import { grantLabels } from "./strings.ts";

/** `folder` is for an approval that means something else in another one, such as `rm -r build`. */
export function grantFor(kind: keyof typeof grantLabels, subject = "", folder = ""): Grant {
  return { id: [kind, subject, folder].filter(Boolean).join("\n"), label: grantLabels[kind](subject) };
}
