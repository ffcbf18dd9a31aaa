import { existsSync } from "node:fs";
import { dirname, sep } from "node:path";
import { messageOf } from "../../common/failure.ts";
import { isInside } from "../../common/paths.ts";
import { realPath } from "../../storage/real-path.ts";
import { skillPlaces } from "./places.ts";
import { readSkill, type Skill } from "./skill.ts";
import { strings } from "./strings.ts";
import { skillFiles } from "./walk.ts";

interface SkillProblem {
  readonly kind: "broken" | "shadowed" | "untrusted";
  readonly path: string;
  readonly message: string;
}

export interface FoundSkills {
  /** In order of name. */
  readonly skills: readonly Skill[];
  readonly problems: readonly SkillProblem[];
  /** The real folders and files that hold them, which tools may read but not freely write. */
  readonly paths: readonly string[];
}

export function findSkills(roots: readonly string[], trusted: boolean): FoundSkills {
  const byName = new Map<string, Skill>();
  const problems: SkillProblem[] = [];
  const seen = new Set<string>();
  const paths = new Set<string>();
  // One place is often a link to another, and what lies there is reported once.
  const broken = (path: string, message: string): void => {
    if (!problems.some((problem) => problem.path === path)) problems.push({ kind: "broken", path, message });
  };

  for (const place of skillPlaces(roots).filter(({ folder }) => existsSync(folder))) {
    if (place.source === "workspace" && !trusted) {
      problems.push({ kind: "untrusted", path: place.folder, message: strings.untrusted });
      continue;
    }
    const top = realPath(place.folder);
    for (const { path, target } of skillFiles(place, roots, broken)) {
      if (seen.has(target ?? path)) continue;
      seen.add(target ?? path);
      try {
        const skill = readSkill(path, place.source);
        const winner = byName.get(skill.name.toLowerCase());
        if (winner)
          problems.push({ kind: "shadowed", path, message: strings.shadowed(skill.name, winner.path) });
        else byName.set(skill.name.toLowerCase(), skill);
        paths.add(path.startsWith(top + sep) ? top : dirname(path));
        if (target) paths.add(target);
      } catch (error) {
        broken(path, messageOf(error));
      }
    }
  }
  const skills = [...byName].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, skill]) => skill);
  return { skills, problems, paths: [...paths].flatMap((path) => protectedPaths(path, roots, seen)) };
}

/** A project that is itself a skill stays writable, but for the skill's own file. */
function protectedPaths(path: string, roots: readonly string[], files: ReadonlySet<string>): string[] {
  const holdsRoot = roots.some((root) => isInside(path, realPath(root)));
  return holdsRoot ? [...files].filter((file) => isInside(path, file)) : [path];
}
