import { dirname, join, sep } from "node:path";
import { configFolder } from "../../storage/folders.ts";
import { realPath } from "../../storage/real-path.ts";

type TemplateSource = "workspace" | "user" | "built-in";

const IN_ROOT = join(".chatmd", "templates");

/** The strongest first. */
export function templateFolders(roots: readonly string[]): (readonly [string, TemplateSource])[] {
  return [
    ...roots.map((root) => [join(root, IN_ROOT), "workspace"] as const),
    [userFolder(), "user"],
    [join(import.meta.dirname, "templates"), "built-in"],
  ];
}

export function isTemplate(realChatPath: string): boolean {
  const folder = dirname(realChatPath);
  return (
    folder.endsWith(sep + IN_ROOT) || (folder.endsWith("templates") && folder === realPath(userFolder()))
  );
}

function userFolder(): string {
  return join(configFolder(), "templates");
}
