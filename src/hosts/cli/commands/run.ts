import { messageWith } from "../attachments.ts";
import { ensureChat, existingChat } from "../chat-path.ts";
import { chatHost } from "../chat-roots.ts";
import { type Command, onlyFile, readArguments, type Usage, WrongUsage } from "../command.ts";
import { overridesOf, RUN_FLAGS } from "../flags.ts";
import { strings } from "../strings.ts";
import { tell } from "../terminal/output.ts";
import { readStandardInput, warnIfPiped } from "../terminal/standard-input.ts";
import { runTurn, withEngine } from "../turn.ts";

export const usage = {
  operands: "FILE",
  summary: ["Run a chat file until the model is done", "运行对话文件，直到模型完成"],
  details: [
    "FILE is created if it is missing. With no terminal, a call that needs approval is refused.",
    "FILE 不存在时会先创建。没有终端时，需要批准的调用会被拒绝。",
  ],
  options: {
    message: {
      short: "m",
      value: "TEXT",
      help: [
        'Add a user turn, taken literally; "-" reads it from stdin',
        "加入一轮用户消息，按原样处理；“-”表示从 stdin 读取",
      ],
    },
    template: {
      value: "NAME",
      help: [
        "Start FILE from a template: review, explain, write-tests or your own",
        "用模板新建 FILE：review、explain、write-tests 或你自己的模板",
      ],
    },
    input: {
      value: "KEY=VALUE",
      multiple: true,
      help: [
        'Fill in one of its inputs; the value "-" is read from stdin',
        "填写模板的一个输入；值为“-”时从 stdin 读取",
      ],
    },
    resume: {
      help: ["Go on with the last reply even if it looks finished", "即使最后一条回复看起来已结束，也接着写"],
    },
    "take-over": {
      help: [
        "If another window or terminal runs the chat, stop it and go on here",
        "若此对话正在其他窗口或终端中运行，让它停止并在这里继续",
      ],
    },
    "run-plan": {
      help: [
        "Switch the chat to Agent mode and carry out its plan",
        "把对话切换到 Agent 模式并执行其中的计划",
      ],
    },
    ...RUN_FLAGS,
  },
  examples: [
    'chatmd run fix.chat.md -m "Why does the login test fail?"',
    "git diff | chatmd run review.chat.md -m - --mode plan",
  ],
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  const path = onlyFile(positionals);
  const overrides = overridesOf(values);
  const host = chatHost(path, values.root);
  const text = values.message === "-" ? await readStandardInput() : values.message;
  if (text?.trim() === "" && !values.attach) throw new WrongUsage(strings.emptyMessage);
  const message = text === undefined && !values.attach ? undefined : messageWith(text ?? "", values.attach);
  const opening =
    values.template === undefined && !values.input
      ? undefined
      : await (await import("../template.ts")).templateText(
          path,
          host.roots(),
          values.template,
          values.input,
        );
  const readsInput = values.message === "-" || values.input?.some((input) => input.endsWith("=-"));
  if (!readsInput && (message ?? opening)) warnIfPiped();
  if (!opening && (values.resume || values["run-plan"])) existingChat(positionals);
  // With nothing to write in it, the name was most likely mistyped.
  if (ensureChat(path, host.roots(), opening) && !message && !opening) tell(strings.created(path), "warning");
  const turn = {
    ...overrides,
    message,
    json: values.json,
    resume: values.resume,
    takeOver: values["take-over"],
    executePlan: values["run-plan"],
  };
  return withEngine(host, (engine) => runTurn(engine, path, turn));
};
