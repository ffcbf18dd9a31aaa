import type { Edit } from "../../chat/edit.ts";
import { setPreambleValue } from "../../chat/preamble.ts";
import type { Label } from "./view.ts";

export function labelEdit(text: string, label: Label): Edit {
  const [[key, value] = ["", ""]] = Object.entries(label);
  return setPreambleValue(text, key, `${value}`.trim());
}
