import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { sep } from "node:path";
import { Failure, messageOf } from "../../common/failure.ts";
import { linkRefusal, type SkillPlace } from "./places.ts";
import { isSkillFileName } from "./skill.ts";
import { strings } from "./strings.ts";

interface SkillFile {
  readonly path: string;
  /** Where it really lies, if it is a link itself. */
  readonly target?: string;
}

interface Folder {
  readonly path: string;
  readonly inSkill: boolean;
  readonly isTop: boolean;
}

/** The most folders, and the most skills, in one place. */
const LIMIT = 2000;
export const NEVER_SEARCHED = ["node_modules", ".git", ".venv", "__pycache__"];
/** A skill's own files. A `SKILL.md` among them is only an example. */
const RESOURCES = ["scripts", "references", "assets", "examples", "templates"];

/** Breadth first and in order of name, so the result is stable and a huge folder hides no shallow skill. */
export function skillFiles(
  { folder: top, source, hasLooseFiles }: SkillPlace,
  roots: readonly string[],
  report: (path: string, message: string) => void,
): SkillFile[] {
  const files: SkillFile[] = [];
  const folders = new Map<string, Folder>();
  let cut = false;

  function follow(path: string): string {
    const real = realpathSync.native(path);
    const refusal = linkRefusal(real, source, roots);
    if (refusal) throw new Failure(refusal);
    return real;
  }

  function attempt(path: string, step: () => void): void {
    try {
      step();
    } catch (error) {
      report(path, messageOf(error));
    }
  }

  function enqueue(path: string, inSkill: boolean): void {
    if (folders.size >= LIMIT) cut = true;
    else if (!folders.has(path)) folders.set(path, { path, inSkill, isTop: folders.size === 0 });
  }

  function addFile(path: string, entry: Dirent): void {
    const target = entry.isSymbolicLink() ? follow(path) : undefined;
    // Otherwise a downloaded skill could pass off any of the user's files as its text.
    if (target && source !== "workspace" && !target.toLowerCase().endsWith(entry.name.toLowerCase()))
      throw new Failure(strings.unsafeLink);
    files.push({ path, target });
  }

  function visit(folder: Folder): void {
    const { isTop } = folder;
    const listed = readdirSync(folder.path, { withFileTypes: true }).sort((a, b) =>
      a.name < b.name ? -1 : 1,
    );
    const inSkill = folder.inSkill || (!isTop && listed.some(({ name }) => isSkillFileName(name)));
    for (const entry of listed) {
      const { name } = entry;
      const path = folder.path + sep + name;
      if (isSkillFileName(name) || (hasLooseFiles && isTop && /^(?!\.|readme\.md$).*\.md$/i.test(name))) {
        if (!entry.isDirectory()) attempt(path, () => addFile(path, entry));
      } else if (NEVER_SEARCHED.includes(name) || (inSkill && RESOURCES.includes(name))) continue;
      else if (entry.isDirectory()) enqueue(path, inSkill);
      else if (entry.isSymbolicLink() && !inSkill)
        attempt(path, () => statSync(path).isDirectory() && enqueue(follow(path), false));
    }
  }

  attempt(top, () => enqueue(follow(top), false));
  for (const folder of folders.values()) attempt(folder.path, () => visit(folder));
  if (cut || files.length > LIMIT) report(top, strings.tooMany(LIMIT));
  return files.slice(0, LIMIT);
}
