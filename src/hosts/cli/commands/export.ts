import { once } from "node:events";
import { resolve } from "node:path";
import { EXPORT_FORMATS, exportChat, formatOf, saveExport } from "../../../app/history/export.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { realPath } from "../../../storage/real-path.ts";
import { existingChat } from "../chat-path.ts";
import { type Command, EXIT, readArguments, type Usage } from "../command.ts";
import { ROOT_FLAG } from "../flags.ts";
import { terminalHost } from "../host.ts";
import { recoveredText } from "../recovered-text.ts";
import { flush, print } from "../terminal/output.ts";

export const usage = {
  operands: "FILE",
  summary: ["Print a chat as clean Markdown, HTML or JSON", "把对话导出为简洁的 Markdown、HTML 或 JSON"],
  details: [
    "md has what was said, and a line for each step. html is one page with everything, images too.\njson has every block with its calls and note.",
    "md 包含对话内容，每个步骤一行；html 是包含全部内容和图片的单个页面；\njson 包含每个块及其调用和备注。",
  ],
  options: {
    format: {
      choices: EXPORT_FORMATS,
      help: ["By default, as the ending of OUTPUT says, or else md", "默认按 OUTPUT 的扩展名，否则为 md"],
    },
    output: { short: "o", value: "OUTPUT", help: ["Write to this file", "写入此文件"] },
    ...ROOT_FLAG,
  },
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  const { assetsPath } = peekSettings(terminalHost(values.root));
  const format = values.format ?? formatOf(values.output ?? "") ?? "md";
  const path = existingChat(positionals);
  const pieces = await exportChat({ path, text: await recoveredText(path), assetsPath }, format);
  if (values.output) await saveExport(pieces, realPath(resolve(values.output)));
  else await printAll(pieces);
  return EXIT.done;
};

/** At the reader's pace, and only while there is one. */
async function printAll(pieces: Iterable<string>): Promise<void> {
  for (const piece of pieces) {
    print(piece);
    flush();
    if (!process.stdout.writableNeedDrain) continue;
    try {
      await once(process.stdout, "drain");
    } catch {
      return;
    }
  }
}
