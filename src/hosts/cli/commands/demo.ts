import { cpSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { recordedModel } from "../../../app/recorded-model.ts";
import { NoModelFailure } from "../../../app/settings/profile.ts";
import { userBlock } from "../../../chat/blocks.ts";
import { readProse } from "../../../chat/body.ts";
import { parseChat } from "../../../chat/parse.ts";
import { readChatText } from "../../../storage/disk-file.ts";
import { type Command, EXIT, readArguments } from "../command.ts";
import { converse } from "../conversation.ts";
import { terminalHost } from "../host.ts";
import { tell } from "../output.ts";
import { runTurn, withEngine } from "../session.ts";
import { strings } from "../strings.ts";

const WORD_MS = 25;

export const command: Command = async (args) => {
  const { values } = readArguments(args, { replay: { type: "boolean" } });
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "chatmd-demo-")));
  cpSync(join(import.meta.dirname, "demo"), folder, { recursive: true });
  const path = join(folder, "demo.chat.md");
  const recording = parseChat(readChatText(path));
  const [question = ""] = recording.blocks.slice(0, 1).map(readProse);
  writeFileSync(path, userBlock(question));
  tell(strings.demoBegins(folder), "dim");
  tell(`› ${question}\n`, "bold");

  const host = terminalHost([folder]);
  return withEngine(host, async (engine) => {
    try {
      if (!values.replay) {
        const code = await runTurn(engine, path, {});
        tell(`\n${strings.savedIn(path)}`, "dim");
        return host.person && code === EXIT.done
          ? converse({ host, engine, chatPath: () => path, turn: {} }, "")
          : code;
      }
    } catch (error) {
      if (!(error instanceof NoModelFailure)) throw error;
    }
    tell(`${strings.replayBegins}\n`, "warning");
    // The recorded calls are known, and touch only the scratch folder.
    const model = recordedModel(recording, process.stdout.isTTY ? WORD_MS : 0);
    const code = await runTurn(engine, path, { model, preset: "autopilot" });
    tell(`\n${strings.replayEnds(path)}`);
    return code;
  });
};
