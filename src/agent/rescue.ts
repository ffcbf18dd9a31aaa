import { rescueText } from "../storage/rescue.ts";
import type { RunEvent } from "./events.ts";
import { strings } from "./strings.ts";

/** Keeps text that the chat cannot take. With no room anywhere, the warning itself holds it. */
export function rescue(text: string): RunEvent {
  const path = rescueText(text);
  return { type: "warning", message: path ? strings.rescued(path) : strings.notRescued(text) };
}
