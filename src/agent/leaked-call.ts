import { codeTracker } from "../chat/fences.ts";
import { isIndentedCode } from "./text-calls.ts";

/** How chat templates open a call. */
const OPENING =
  /<(?:cmd:)?tool_call>\s*[<{\w]|<function=[\w.-]+>|<function_calls>|\[TOOL_CALLS\]|<[|｜]tool[_▁]call|^\{\s*"name":\s*"[\w.-]+",\s*"(?:arguments|parameters)":/gm;

/** Whether a reply ends in a call that its server did not recognise. One that is only quoted does not count. */
export function endsInLeakedCall(text: string): boolean {
  if (!/[>}\]]/.test(text.trimEnd().slice(-1))) return false;
  const inCode = codeTracker(text);
  for (const { index } of text.matchAll(OPENING))
    if (!inCode(index) && !isIndentedCode(text, index)) return true;
  return false;
}
