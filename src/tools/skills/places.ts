import { homedir } from "node:os";
import { join } from "node:path";
import { isInsideAny } from "../../common/paths.ts";
import { isInsideAnyCase } from "../../policy/path-matching.ts";
import { isSensitive } from "../../policy/sensitive.ts";
import { configFolder } from "../../storage/folders.ts";
import { realPath } from "../../storage/real-path.ts";
import { secretPlaces } from "../secret-places.ts";
import type { SkillSource } from "./skill.ts";
import { strings } from "./strings.ts";

export interface SkillPlace {
  readonly folder: string;
  readonly source: SkillSource;
  /** Each Markdown file at its top is a skill too. */
  readonly hasLooseFiles: boolean;
}

export function userSkillsFolder(): string {
  return join(configFolder(), "skills");
}

/** Of two skills with one name, that in the earlier place counts. */
export function skillPlaces(roots: readonly string[]): SkillPlace[] {
  const inRoot = (root: string): SkillPlace[] => [
    { folder: join(root, ".hwchat", "skills"), source: "workspace", hasLooseFiles: true },
    { folder: join(root, ".agents", "skills"), source: "workspace", hasLooseFiles: false },
    { folder: join(root, ".claude", "skills"), source: "workspace", hasLooseFiles: false },
  ];
  return [
    ...roots.flatMap(inRoot),
    { folder: userSkillsFolder(), source: "user", hasLooseFiles: true },
    { folder: join(homedir(), ".copilot", "skills"), source: "copilot", hasLooseFiles: false },
  ];
}

/**
 * Why a link may not be followed to `real`. A project may come from anyone, so its links stay inside it.
 * The user's own may lead anywhere but to a secret, or to a folder that holds the home or the product's data.
 */
export function linkRefusal(real: string, source: SkillSource, roots: readonly string[]): string | undefined {
  if (source === "workspace" && !isInsideAny(roots.map(realPath), real))
    return strings.leavesWorkspace(userSkillsFolder());
  const places = secretPlaces(roots);
  const readableFolders = [join(realPath(configFolder()), "skills")];
  const unsafe =
    isSensitive(real, { ...places, readableFolders }) ||
    [places.home, ...places.privateFolders].some((folder) => isInsideAnyCase(real, folder));
  return unsafe ? strings.unsafeLink : undefined;
}
