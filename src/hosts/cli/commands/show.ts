import { setTimeout } from "node:timers/promises";
import { readChat } from "../../../app/chat-settings.ts";
import { editBetween } from "../../../chat/edit.ts";
import { splitQueue } from "../../../chat/queue.ts";
import { type ShownBlock, showBlock } from "../../../chat/show.ts";
import { isLocked } from "../../../storage/lock.ts";
import { realPath } from "../../../storage/real-path.ts";
import { type Command, EXIT, onlyFile, readArguments, type Usage } from "../command.ts";
import { printsJson } from "../flags.ts";
import { tryChosenLanguage } from "../host.ts";
import { recoveredText } from "../recovered-text.ts";
import { print, printJson } from "../terminal/output.ts";

/** A holder may die, or write only to its journal, so no one file's changes would tell all. */
const FOLLOW_MS = 200;

export const usage = {
  operands: "FILE",
  summary: [
    "Print a chat's text and calls, with every escape undone",
    "打印对话的文本和调用，所有转义均已还原",
  ],
  options: {
    follow: { short: "f", help: ["Go on printing until its run ends", "持续打印，直到运行结束"] },
    json: printsJson('{"blocks":[{"role","text","calls":[{"name","arguments"}]}]}'),
  },
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  tryChosenLanguage();
  const path = onlyFile(positionals);
  if (values.follow && !values.json) return follow(path);
  const blocks = readChat(await recoveredText(path)).blocks.map(showBlock);
  if (values.json) printJson({ blocks });
  else print(blocks.flatMap(blockText).join("\n"));
  return EXIT.done;
};

/** Prints the chat, and then what its run adds, until that run ends. */
async function follow(path: string): Promise<number> {
  let shown = "";
  for (let running = true; running; await setTimeout(running ? FOLLOW_MS : 0)) {
    running = isLocked(realPath(path));
    const { blocks } = splitQueue(readChat(await recoveredText(path))).active;
    const text = blocks.map(showBlock).flatMap(blockText).join("\n").trimEnd();
    // After an edit, it goes on from the start of the block that changed.
    const { from } = editBetween(shown, text);
    print(
      from === shown.length
        ? text.slice(from)
        : `\n\n${text.slice(Math.max(0, text.lastIndexOf("\n── ", from))).trimStart()}`,
    );
    shown = text;
  }
  print("\n");
  return EXIT.done;
}

function blockText({ role, text, calls }: ShownBlock): string | [] {
  const lines = [text.trimEnd(), ...calls.map((call) => `→ ${call.name} ${JSON.stringify(call.arguments)}`)];
  const body = lines.filter((line) => line !== "").join("\n");
  return body === "" ? [] : `── ${role} ──\n${body}\n`;
}
