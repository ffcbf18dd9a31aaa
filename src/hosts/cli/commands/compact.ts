import { refuseUnlessChat } from "../chat-path.ts";
import { chatHost } from "../chat-roots.ts";
import { type Command, onlyFile, readArguments, type Usage } from "../command.ts";
import { CHAT_FLAGS, EVENTS_FLAG, overridesOf } from "../flags.ts";
import { runTurn, withEngine } from "../turn.ts";

export const usage = {
  operands: "FILE",
  summary: ["Summarise a chat's turns, to free its context", "总结对话，以腾出上下文"],
  details: [
    "Adds a summary block, which the model then sees in place of the turns above it. You can edit\nthe summary, or delete the block to undo it.",
    "加入一个摘要块，之后模型看到的是它，而不是它上方的对话。你可以编辑摘要，或删除该块来撤销。",
  ],
  options: {
    focus: { value: "TEXT", help: ["What the summary must keep", "摘要必须保留的内容"] },
    ...CHAT_FLAGS,
    ...EVENTS_FLAG,
  },
} as const satisfies Usage;

export const command: Command = async (args) => {
  const { values, positionals } = readArguments(args, usage);
  const path = onlyFile(positionals);
  refuseUnlessChat(path);
  const turn = { ...overridesOf(values), json: values.json, compact: { focus: values.focus } };
  return withEngine(chatHost(path, values.root), (engine) => runTurn(engine, path, turn));
};
