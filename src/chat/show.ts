import type { JsonObject } from "../common/json.ts";
import { readProse } from "./body.ts";
import type { Role } from "./markers.ts";
import type { Block } from "./parse.ts";
import { readReply, replyText } from "./reply.ts";
import { readResult, resultText } from "./results.ts";

export interface ShownBlock {
  readonly role: Role;
  readonly text: string;
  readonly calls: readonly { readonly name: string; readonly arguments: JsonObject }[];
  readonly thinking?: string;
}

/** A block as plain values, with every escape undone. */
export function showBlock(block: Block): ShownBlock {
  const { role } = block;
  if (role === "tool_execute") return { role, text: resultText(readResult(block)), calls: [] };
  if (role !== "assistant") return { role, text: readProse(block), calls: [] };
  const reply = readReply(block);
  const thoughts = reply.pieces.filter((piece) => piece.type === "thinking").map((piece) => piece.text);
  return {
    role,
    text: replyText(reply),
    calls: reply.calls.map((call) => ({ name: call.name, arguments: call.arguments })),
    ...(thoughts.length > 0 && { thinking: thoughts.join("\n\n") }),
  };
}
