import { readFileSync, writeFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { createEngine } from "../../src/app/engine.ts";
import { applyEdit } from "../../src/chat/edit.ts";
import { diskChatFile } from "../../src/storage/disk-file.ts";
import { secretFile } from "../../src/storage/secrets.ts";
import { scratchProject } from "./project.ts";

/** A scratch project with the real engine in this process. `approve` stands for the person. */
export async function engineProject({
  approve,
  ask,
  trusted = true,
  moreRoots = [],
  editor,
  editorFiles,
  ...options
} = {}) {
  const project = await scratchProject(options);
  const events = [];
  const engine = createEngine({
    roots: () => [project.root, ...moreRoots],
    editor,
    editorFiles,
    trusted: () => trusted,
    locale: "en",
    secrets: secretFile(),
    person: (approve || ask) && { approve, ask },
  });
  onTestFinished(() => engine.dispose());
  let controller = new AbortController();
  return {
    ...project,
    events,
    warnings: () => events.filter(({ type }) => type === "warning").map(({ message }) => message),
    streamed: () => events.flatMap((event) => (event.type === "text" ? event.text : [])).join(""),
    queue: (change) => engine.changeQueue(diskChatFile(project.path), change),
    cancel: () => controller.abort(),
    run({ say, attach = [], file = diskChatFile(project.path), ...more } = {}) {
      controller = new AbortController();
      const message = say === undefined ? undefined : { text: say, attachments: attach };
      return engine.run(file, {
        signal: controller.signal,
        onEvent: (event) => events.push(event),
        message,
        ...more,
      });
    },
    request: async (text = project.text(), overrides = {}) =>
      JSON.parse(await engine.nextRequest(project.path, text, overrides)),
  };
}

/** A chat in an editor: edits take a moment, a person can type, and only `save` reaches the disk. */
export function bufferOver(path: string) {
  let listener = () => {};
  let version = 0;
  const change = (edit, own) => {
    buffer.text = applyEdit(buffer.text, edit);
    if (buffer.writesThrough) writeFileSync(path, buffer.text);
    version++;
    listener(edit, own);
  };
  const buffer = {
    path,
    text: readFileSync(path, "utf8"),
    writesThrough: false,
    open(onEdit) {
      listener = onEdit;
      return buffer.text;
    },
    async apply(edit) {
      const planned = version;
      await new Promise((resolve) => setImmediate(resolve));
      if (version !== planned) return "stale";
      change(edit, true);
      return "applied";
    },
    save: async () => writeFileSync(path, buffer.text),
    close() {
      listener = () => {};
    },
    /** Saves it. With no tab, each edit goes to the disk. */
    closeTab() {
      buffer.writesThrough = true;
      return buffer.save();
    },
    openTab() {
      buffer.writesThrough = false;
    },
    /** As a person would. */
    edit: (from: number, length: number, insert: string) =>
      change({ from, to: from + length, insert }, false),
    type: (old: string, insert: string) => buffer.edit(buffer.text.indexOf(old), old.length, insert),
  };
  return buffer;
}
