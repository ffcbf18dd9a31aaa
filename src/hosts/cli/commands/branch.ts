import { relative } from "node:path";
import { branchChat, branchForModels } from "../../../app/branches/branch.ts";
import { chatLinks } from "../../../app/branches/links.ts";
import { pointAfterMessage } from "../../../app/branches/point.ts";
import { strings } from "../../../app/branches/strings.ts";
import { readChat } from "../../../app/chat-settings.ts";
import type { Engine } from "../../../app/engine.ts";
import { loadSettings } from "../../../app/settings/load.ts";
import { showBlock } from "../../../chat/show.ts";
import { failureMessage } from "../../../common/failure.ts";
import { diskChatFile, readChatText } from "../../../storage/disk-file.ts";
import { realPath } from "../../../storage/real-path.ts";
import { refuseUnlessChat } from "../chat-path.ts";
import { chatHost, rememberRoots } from "../chat-roots.ts";
import { type Command, EXIT, onlyFile, readArguments, type Usage, WrongUsage } from "../command.ts";
import { isOrdinal, ROOT_FLAG } from "../flags.ts";
import { print, printJson, printTable, tell } from "../terminal/output.ts";
import { untilInterrupted, withEngine } from "../turn.ts";

interface Opinion {
  readonly config: string;
  readonly path: string;
  readonly text?: string;
  readonly error?: string;
}

export const usage = {
  operands: "FILE",
  summary: [
    "Copy a chat up to a turn, or have other models answer it",
    "把对话复制到某一轮为止，或让其他模型回答这一轮",
  ],
  details: ["With no option, lists the chats that FILE links to.", "不带选项时，列出 FILE 链接到的对话。"],
  options: {
    turn: {
      value: "N",
      help: [
        "Copy up to the end of the answer to your Nth message, and print the path",
        "复制到第 N 条用户消息的回答结束为止，并打印新文件的路径",
      ],
    },
    ask: {
      value: "CONFIG...",
      multiple: true,
      help: [
        "Instead, have each config answer it in a branch with no write tools",
        "改为让各个配置在没有写入工具的分支中同时回答",
      ],
    },
    ...ROOT_FLAG,
    json: { help: ["Print the branches or links as JSON", "以 JSON 打印分支或链接"] },
  },
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  // `--ask a b` is as good as `--ask a --ask b`.
  const configs = values.ask ? [...values.ask, ...positionals.splice(1)] : [];
  const source = onlyFile(positionals);
  refuseUnlessChat(source);
  const host = chatHost(source, values.root);
  const settings = await loadSettings(host);
  if (values.turn === undefined && configs.length === 0) return listLinks(source, values.json);
  if (!isOrdinal(values.turn)) throw new WrongUsage(strings.needsTurn);
  const point = pointAfterMessage(Number(values.turn));
  if (configs.length === 0) {
    const path = await branchChat(diskChatFile(source), point);
    rememberRoots(path, host.roots());
    if (values.json) printJson({ branches: [{ path }] });
    else print(`${relative(".", path)}\n`);
    return EXIT.done;
  }

  const paths = await branchForModels(diskChatFile(source), point, configs, settings);
  for (const path of paths) rememberRoots(path, host.roots());
  return withEngine(host, (engine) =>
    untilInterrupted(async (signal) => {
      const branches = await Promise.all(
        paths.map(async (path, index) => {
          const opinion = await opinionIn(engine, path, configs[index] ?? "", signal);
          if (!values.json) show(opinion);
          return opinion;
        }),
      );
      if (values.json) printJson({ branches });
      if (signal.aborted) return EXIT.cancelled;
      return branches.some(({ error }) => error) ? EXIT.failed : EXIT.done;
    }),
  );
};

function listLinks(path: string, json: boolean | undefined): number {
  const links = chatLinks(realPath(path), readChat(readChatText(path)));
  if (json) printJson({ links });
  else if (links.length === 0) tell(strings.noLinks);
  else
    printTable(
      links.map(({ kind, path, exists }) => [strings[kind], relative(".", path), exists ? "" : strings.gone]),
    );
  return EXIT.done;
}

/** One model's failure leaves the others running. */
async function opinionIn(
  engine: Engine,
  path: string,
  config: string,
  signal: AbortSignal,
): Promise<Opinion> {
  let error: string | undefined;
  try {
    const outcome = await engine.run(diskChatFile(path), {
      signal,
      onEvent(event): void {
        if (event.type === "paused") error = event.message;
        if (event.type === "call") tell(`${config}: → ${event.summary}`, "dim");
        if (event.type === "retry") tell(`${config}: ${event.reason}`, "warning");
        if (event.type === "warning") tell(`${config}: ${event.message}`, "warning");
      },
    });
    if (outcome === "unfinished") error = strings.unfinished;
  } catch (thrown) {
    error = failureMessage(thrown);
  }
  const last = readChat(readChatText(path))
    .blocks.map(showBlock)
    .findLast(({ text }) => text !== "");
  return { config, path, text: last?.role === "assistant" ? last.text : undefined, error };
}

function show({ config, path, text, error }: Opinion): void {
  print(`── ${config}: ${relative(".", path)} ──\n${text ? `${text}\n\n` : ""}`);
  if (error) tell(`${config}: ${error}`, "warning");
}
