import { mkdirSync, readFileSync, type Stats, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Failure } from "../../common/failure.ts";
import { overwrite } from "../../storage/overwrite.ts";
import { readIfPresent } from "../../storage/private-files.ts";
import { realPath } from "../../storage/real-path.ts";
import type { Workspace } from "../workspace.ts";
import { learnKeys } from "../workspace-keys.ts";
import { configuredEncoding, decode, decodeFile, type Encoding, encode } from "./encoding.ts";
import type { Target } from "./paths.ts";

/** A larger file is read as a stream, and is not edited. */
export const WHOLE_FILE_LIMIT_BYTES = 10_000_000;

/** A file's text as it was at one moment, and where that came from. */
export interface TextFile extends Target {
  readonly real: string;
  readonly text: string;
  readonly encoding: Encoding;
  readonly source:
    | { readonly kind: "disk"; readonly bytes: Buffer }
    | { readonly kind: "unsaved"; readonly path: string }
    | { readonly kind: "absent" };
}

/** Undefined when nothing is there. Refuses pipes and devices, since opening one may never return. */
export function regularFile({ path, shown }: Target): Stats | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) throw new Failure(`${shown} is a folder. Use list_files to see what it holds.`);
  if (stats && !stats.isFile())
    throw new Failure(`${shown} is a pipe, socket or device, not a regular file.`);
  return stats;
}

export function notFound({ shown }: Target): Failure {
  return new Failure(`${shown} does not exist. Use list_files with a glob to find it.`);
}

export function notText({ shown }: Target, size: number): Failure {
  return new Failure(`${shown} is a binary file of ${size} bytes. It cannot be read or changed as text.`);
}

/** The name under which the editor holds unsaved changes to this file: a link's, or its target's. */
export function unsavedPath({ editor }: Pick<Workspace, "editor">, path: string): string | undefined {
  return editor && [path, realPath(path)].find((name) => editor.unsavedText(name) !== undefined);
}

export function unsavedBytes(workspace: Pick<Workspace, "editor">, path: string): Buffer | undefined {
  const name = unsavedPath(workspace, path);
  const text = name && workspace.editor?.unsavedText(name);
  return text === undefined ? undefined : Buffer.from(text);
}

/** `known` saves a second read when the caller has the bytes already. */
export async function loadText(workspace: Workspace, target: Target, known?: Buffer): Promise<TextFile> {
  const configured = await configuredEncoding(workspace, target.path);
  const file = { ...target, real: realPath(target.path), encoding: configured };
  const unsaved = unsavedPath(workspace, target.path);
  const unsavedText = unsaved && workspace.editor?.unsavedText(unsaved);
  learnKeys(target.path, unsavedText);
  if (unsaved && unsavedText !== undefined)
    return { ...file, text: unsavedText, source: { kind: "unsaved", path: unsaved } };

  const bytes = known ?? readWhole(target);
  if (!bytes) return { ...file, text: "", source: { kind: "absent" } };
  const decoded = await decodeFile(bytes, configured);
  if (!decoded) throw notText(target, bytes.length);
  return { ...file, ...decoded, source: { kind: "disk", bytes } };
}

function readWhole(target: Target): Buffer | undefined {
  const stats = regularFile(target);
  if (stats && stats.size > WHOLE_FILE_LIMIT_BYTES)
    throw new Failure(`${target.shown} has ${stats.size} bytes, too many for this tool. Use a command.`);
  return stats && readFileSync(target.path);
}

/** Checks that `text` can replace the file's own without harm, and returns the step that stores it. */
export async function prepareSave(
  workspace: Workspace,
  file: TextFile,
  text: string,
): Promise<() => Promise<void>> {
  const { source, shown, encoding } = file;
  const changed = (): Failure =>
    new Failure(`${shown} changed while this call was waiting, so nothing was written. Read it again.`);
  if (source.kind === "unsaved")
    return async () => {
      if (!(await workspace.editor?.replaceUnsaved(source.path, file.text, text))) throw changed();
    };

  if (source.kind === "disk" && !source.bytes.equals(await encode(file.text, encoding)))
    throw new Failure(
      `${shown} holds bytes that ${encoding.name} would not write back as they are, so it was left alone. ` +
        "Ask the user to repair the file or to set files.encoding.",
    );
  const bytes = await encodeExactly(file, text);
  return async () => {
    if (unsavedPath(workspace, file.path) || realPath(file.path) !== file.real) throw changed();
    const now = regularFile(file) && readIfPresent(file.real);
    if (source.kind === "disk" ? !now?.equals(source.bytes) : now) throw changed();
    if (now) return overwrite(file.real, now, bytes);
    mkdirSync(dirname(file.real), { recursive: true });
    writeFileSync(file.real, bytes, { flag: "wx" });
  };
}

async function encodeExactly({ shown, encoding }: TextFile, text: string): Promise<Buffer> {
  const bytes = await encode(text, encoding);
  const stored = await decode(bytes, encoding);
  if (stored === text) return bytes;
  const kept = new Set(stored);
  const lost = JSON.stringify([...new Set(text)].filter((character) => !kept.has(character)).join(""));
  throw new Failure(
    `${shown} is in ${encoding.name}, which cannot hold ${lost}. Nothing was written. ` +
      "Use an escape sequence or other characters.",
  );
}
