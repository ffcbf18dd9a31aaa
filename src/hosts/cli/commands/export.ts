import { once } from "node:events";
import { resolve } from "node:path";
import { EXPORT_FORMATS, exportChat, formatOf, saveExport } from "../../../app/history/export.ts";
import { peekSettings } from "../../../app/settings/load.ts";
import { realPath } from "../../../storage/real-path.ts";
import { type Command, EXIT, oneOf, ROOT_FLAG, readArguments } from "../command.ts";
import { existingChat } from "../history.ts";
import { terminalHost } from "../host.ts";
import { flush, print } from "../output.ts";
import { wholeText } from "../whole-text.ts";

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, {
    ...ROOT_FLAG,
    format: { type: "string" },
    output: { type: "string", short: "o" },
  });
  const { assetsPath } = peekSettings(terminalHost(values.root));
  const format = oneOf("--format", values.format, EXPORT_FORMATS) ?? formatOf(values.output ?? "") ?? "md";
  const path = existingChat(positionals);
  const pieces = await exportChat({ path, text: await wholeText(path), assetsPath }, format);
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
