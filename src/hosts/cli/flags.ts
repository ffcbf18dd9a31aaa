// The options that several commands share, and how their values are read.

import type { Overrides } from "../../app/run-options.ts";
import { MODES, PRESETS } from "../../common/modes.ts";
import { type Translation, type Values, WrongUsage } from "./command.ts";
import { strings } from "./strings.ts";

const DEFAULT_LIMIT = 50;

const RUN_LIMITS = ["steps", "tokens", "cost"] as const;

export const ROOT_FLAG = {
  root: {
    value: "DIR",
    multiple: true,
    help: ["A folder of the workspace, in place of the current one", "工作区文件夹，用来代替当前文件夹"],
  },
} as const;

export const PRESET_FLAG = {
  preset: { choices: PRESETS, help: ["What may run without asking", "哪些操作无需询问"] },
} as const;

export const CHAT_FLAGS = {
  mode: { choices: MODES, help: ["No tools, only those that read, or all", "无工具、只读工具或全部工具"] },
  ...PRESET_FLAG,
  profile: { value: "NAME", help: ["The named config that answers", "用来回答的命名配置"] },
  ...ROOT_FLAG,
} as const;

export const EVENTS_FLAG = { json: { help: ["Print one event a line", "每行打印一个事件"] } } as const;

export const RUN_FLAGS = {
  attach: {
    value: "PATH",
    multiple: true,
    help: ["Send a text file, image or PDF with the message", "随消息发送文本文件、图片或 PDF"],
  },
  ...CHAT_FLAGS,
  "max-steps": {
    value: "N",
    help: ["Pause, with exit code 1, after this many steps", "达到该步数后暂停，退出码为 1"],
  },
  "max-tokens": { value: "N", help: ["The same for tokens", "同上，按 token 数"] },
  "max-cost": { value: "USD", help: ["The same for cost", "同上，按费用"] },
  ...EVENTS_FLAG,
} as const;

export const LIST_FLAGS = {
  limit: {
    value: "N|all",
    help: [`At most this many; by default ${DEFAULT_LIMIT}`, `最多列出的数量，默认为 ${DEFAULT_LIMIT}`],
  },
  ...ROOT_FLAG,
} as const;

export function printsJson(shape: string): { help: Translation } {
  return { help: [`Print ${shape}`, `打印 ${shape}`] };
}

export function overridesOf(values: Values<typeof RUN_FLAGS>): Overrides {
  const limits = RUN_LIMITS.flatMap((name) => {
    const value = values[`max-${name}`];
    if (value !== undefined && !(Number(value) > 0))
      throw new WrongUsage(strings.notPositive(`--max-${name}`, value));
    return value === undefined ? [] : [[name, Number(value)]];
  });
  return {
    mode: values.mode,
    preset: values.preset,
    profile: values.profile,
    limits: Object.fromEntries(limits),
  };
}

export function limitOf(value: string | undefined): number {
  if (value === "all") return Infinity;
  if (value !== undefined && !(Number(value) >= 1))
    throw new WrongUsage(strings.notPositive("--limit", value));
  return Math.floor(Number(value ?? DEFAULT_LIMIT));
}

/** Turns and hunks count from 1. */
export function isOrdinal(value = ""): boolean {
  return /^[1-9]\d*$/.test(value);
}
