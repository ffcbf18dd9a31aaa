import { cpSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { NoModelFailure } from "../../../app/models/select-config.ts";
import { recordedModel } from "../../../app/recorded-model.ts";
import { userBlock } from "../../../chat/blocks.ts";
import { readProse } from "../../../chat/body.ts";
import { parseChat } from "../../../chat/parse.ts";
import { readChatText } from "../../../storage/disk-file.ts";
import { type Command, EXIT, readArguments, type Usage } from "../command.ts";
import { converse } from "../conversation.ts";
import { terminalHost } from "../host.ts";
import { strings } from "../strings.ts";
import { tell } from "../terminal/output.ts";
import { runTurn, withEngine } from "../turn.ts";

const WORD_MS = 25;

export const usage = {
  summary: [
    "Watch your model fix a failing test in a scratch folder",
    "观看你的模型在临时文件夹里修复一个失败的测试",
  ],
  options: {
    replay: {
      help: [
        "Play recorded replies through the real tools, as when there is no model",
        "用真实的工具回放录制好的回复；没有模型时也会如此",
      ],
    },
  },
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values } = readArguments(args, usage);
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
          ? converse({ host, engine, path, attachments: [], turn: {} }, "")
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
