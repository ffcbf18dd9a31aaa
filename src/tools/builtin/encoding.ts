import { isAscii, isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { parse } from "jsonc-parser";
import type { Workspace } from "../workspace.ts";
import { rootOf } from "./paths.ts";

export interface Encoding {
  /** As iconv-lite takes it, which covers VS Code's names. */
  readonly name: string;
  readonly bom: boolean;
}

/** Where `files.encoding` is looked up. */
export type EncodingScope = Pick<Workspace, "roots" | "editor">;

/** Left to choose among all that it knows, the detector names a DOS code page for a lone `©`. */
const GUESSES = [
  ...["utf-16-le", "utf-16-be", "gb18030", "big5", "shift_jis", "euc-jp", "cp949", "koi8-r", "cp874"],
  ...["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"],
];

export const UTF8: Encoding = { name: "utf-8", bom: false };

/** The user's `files.encoding` for this path. */
export async function configuredEncoding(workspace: EncodingScope, path: string): Promise<Encoding> {
  const name = workspace.editor ? workspace.editor.encodingOf(path) : await rootSetting(workspace, path);
  if (name === undefined || name === "utf8") return UTF8;
  if (name === "utf8bom") return { ...UTF8, bom: true };
  const { encodingExists } = await import("iconv-lite");
  const bom = name.startsWith("utf16");
  return encodingExists(name) ? { name, bom } : UTF8;
}

async function rootSetting({ roots }: EncodingScope, path: string): Promise<string | undefined> {
  const root = rootOf(roots, path);
  if (root === undefined) return undefined;
  const file = join(root, ".vscode", "settings.json");
  let settings: string;
  try {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
    settings = readFileSync(file, "utf8");
  } catch {
    return undefined;
  }
  if (!settings.includes("files.encoding")) return undefined;
  const name: unknown = parse(settings)?.["files.encoding"];
  return typeof name === "string" ? name : undefined;
}

/** Undefined for bytes that are not text. */
export async function encodingOf(bytes: Buffer, configured: Encoding): Promise<Encoding | undefined> {
  const marked = getBOMEncoding(bytes);
  if (marked) return { name: marked, bom: true };
  const hasNul = bytes.includes(0);
  const isSet = configured.name !== UTF8.name;
  // Projects in a legacy encoding hold UTF-8 files too, which the setting would turn to nonsense.
  if (!hasNul && isUtf8(bytes) && !(isSet && isAscii(bytes))) return UTF8;
  if (isSet) return { name: configured.name, bom: false };
  const [{ detect }, { encodingExists }] = await Promise.all([import("jschardet"), import("iconv-lite")]);
  const { encoding: name } = detect(bytes, { detectEncodings: GUESSES });
  return name !== null && encodingExists(name) ? { name, bom: false } : undefined;
}

/** Undefined for bytes that are not text. */
export async function decodeFile(
  bytes: Buffer,
  configured: Encoding,
): Promise<{ text: string; encoding: Encoding } | undefined> {
  const encoding = await encodingOf(bytes, configured);
  const text = encoding && (await decode(bytes, encoding));
  return !encoding || text === undefined || text.includes("\0") ? undefined : { text, encoding };
}

/** For what is never written back. Plain UTF-8 may be a copy from the editor, so the setting is not applied to it. */
export async function decodeText(
  scope: EncodingScope,
  path: string,
  bytes: Buffer,
): Promise<string | undefined> {
  const isPlain = isUtf8(bytes) && !bytes.includes(0);
  return (await decodeFile(bytes, isPlain ? UTF8 : await configuredEncoding(scope, path)))?.text;
}

/** Drops the byte order mark. */
export async function decode(bytes: Buffer, { name, bom }: Encoding): Promise<string> {
  if (name === UTF8.name) return bytes.toString("utf8", bom ? 3 : 0);
  return (await import("iconv-lite")).decode(bytes, name, { stripBOM: bom });
}

export async function encode(text: string, { name, bom }: Encoding): Promise<Buffer> {
  const marked = bom ? `\ufeff${text}` : text;
  if (name === UTF8.name) return Buffer.from(marked);
  return Buffer.from((await import("iconv-lite")).encode(marked, name));
}
