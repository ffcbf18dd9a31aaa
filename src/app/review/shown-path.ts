import { readable } from "../../storage/checkpoints/raw-names.ts";
import { displayPath } from "../../tools/builtin/paths.ts";

/** A checkpoint's path, for people and for the model. */
export function shownPath(roots: readonly string[], path: string): string {
  return readable(displayPath(roots, path));
}
