import { userBlock } from "../chat/blocks.ts";
import { fenced } from "../chat/fences.ts";
import { withLf } from "../common/line-ends.ts";
import { withoutKeys } from "../tools/workspace-keys.ts";

/** Where the person was when they started a chat. */
interface EditorContext {
  readonly root?: string;
  readonly file?: string;
  readonly selection?: string;
}

/** A user block that tells the model where the person is, with room below for the question. */
export function contextChat({ root, file, selection }: EditorContext): string {
  const lines = [
    root ? `Current workspace dir: \`${root}\`` : "No workspace open",
    ...(file ? [`Current working file: ${file}`] : []),
    ...(selection?.trim()
      ? ["", "Selected text in the file:", "", fenced(withLf(withoutKeys(selection)))]
      : []),
  ];
  return `${userBlock(lines.join("\n"))}\n`;
}

const CONTEXT =
  /^\s*(?:Current workspace dir: .*|No workspace open)(?:\s+Current working file: .*)?(?:\s+Selected text in the file:\s+(`{3,})(?!`)[\s\S]*?\n\1)?/;

/** What the person wrote below the context, which begins every such chat alike. */
export function withoutContext(message: string): string {
  return message.replace(CONTEXT, "").trim();
}
