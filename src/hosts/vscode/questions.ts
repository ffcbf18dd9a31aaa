import type { Host } from "../../app/host.ts";
import type { Asker } from "../../app/long-work/ask-user.ts";
import type { Person } from "../../common/person.ts";
import type { Answer, Asking } from "../webview/chat-protocol.ts";
import { notify } from "./notices.ts";
import { person } from "./person.ts";
import { runBehind, runs } from "./runs.ts";
import { strings } from "./strings.ts";
import { asksInPanel, type Waiting, wait } from "./waiting.ts";

type Question = Omit<Extract<Asking, { kind: "question" }>, "kind">;

/** The model's question. Outside the panel it is a notice, which never takes the keyboard. */
export const ask: Asker = async ({ chatPath, question, choices }, signal) => {
  const asking = { text: question, choices: choices.map((label) => ({ label })), typed: {} };
  const entry = wait({ kind: "question", ...asking }, chatPath, signal);
  if (!entry.onlyInPanel) notify("info", question, { [strings.answer]: () => answerQuestion(entry) });
  const { choice = -1, text } = await entry.answered;
  return choices[choice] ?? text;
};

/** Dismissing the picker leaves the question waiting. */
export async function answerQuestion({ view, answer }: Waiting): Promise<void> {
  if (view.kind !== "question") return;
  const { text: question, choices } = view;
  const choice =
    choices.length > 0 ? await person.choose(question, [...choices, { label: strings.ownWords }]) : 0;
  if (choice === undefined) return;
  if (choice < choices.length) return answer({ choice });
  const text = await person.input(question);
  if (text !== undefined) answer({ text });
}

/** In the panel, below that chat's last turn. Stopping its run rejects, or it would be remembered as a No. */
async function askIn(chatPath: string, question: Question): Promise<Answer> {
  const signal = runBehind(chatPath)?.signal ?? new AbortController().signal;
  const answer = await wait({ kind: "question", ...question }, chatPath, signal).answered;
  signal.throwIfAborted();
  return answer;
}

/** The host as the engine sees it. MCP servers are shared, so theirs is a chat's question only if no other runs. */
export function engineHost(host: Host): Host {
  const onlyRun = (): string | undefined => {
    const [path, other] = runs.keys();
    return other ? undefined : path;
  };
  return { ...askingBeside(host, onlyRun), beside: (chatPath) => askingBeside(host, () => chatPath) };
}

function askingBeside(host: Host, chat: () => string | undefined): Host {
  const inPanel = (question: Question): Promise<Answer> | undefined => {
    const path = chat();
    return path && runBehind(path) && asksInPanel(path) ? askIn(path, question) : undefined;
  };
  const asked: Omit<Person, "openUrl"> = {
    confirm: (text, detail) =>
      inPanel({ text, detail, choices: [{ label: strings.no }, { label: strings.yes }] })?.then(
        ({ choice }) => choice === 1,
      ) ?? person.confirm(text, detail),
    choose: (text, choices) =>
      inPanel({ text, choices })?.then(({ choice }) => choice) ?? person.choose(text, choices),
    input: (text, options) =>
      (options?.secret
        ? undefined
        : inPanel({ text, choices: [], typed: { initial: options?.initial } })
      )?.then((answer) => answer.text) ?? person.input(text, options),
  };
  return { ...host, person: host.person && { ...host.person, ...asked } };
}
