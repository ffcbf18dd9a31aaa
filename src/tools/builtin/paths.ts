import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { Failure } from "../../common/failure.ts";
import { expandHome, isInside } from "../../common/paths.ts";
import type { Effect } from "../../policy/effect.ts";
import { realPath } from "../../storage/real-path.ts";
import { refuseVariable } from "./path-advice.ts";
import { checkWindowsNames, windowsPath } from "./windows-paths.ts";

type Roots = readonly string[];

/** A path that a model gave. */
export interface Target {
  /** Absolute, with links as they were named. */
  readonly path: string;
  /** How results spell it. */
  readonly shown: string;
}

/** For a path that the call may create. */
export function newTargetOf(roots: Roots, given: string): Target {
  const target = targetOf(roots, given);
  if (process.platform === "win32") checkWindowsNames(target.path);
  return target;
}

export function targetOf(roots: Roots, given: string): Target {
  refuseVariable(roots, given);
  const path = resolvePath(roots, given);
  return { path, shown: displayPath(roots, path) };
}

/** Where a search or a listing starts: at every root, unless the model named a path. */
export function startsOf(roots: Roots, given = ""): Target[] {
  return (["", ".", "./"].includes(given) ? roots : [given]).map((start) => targetOf(roots, start));
}

export function readEffects(targets: readonly Target[]): Effect[] {
  return targets.map(({ path }) => ({ kind: "read", path }));
}

/** The innermost root that holds `path`. */
export function rootOf(roots: Roots, path: string): string | undefined {
  return roots.filter((root) => isInside(root, path)).sort((a, b) => b.length - a.length)[0];
}

/** What a path in this root starts with: the folder's name, and as many of its parents as tell it apart. */
function rootName(roots: Roots, root: string): string {
  const others = roots.filter((other) => other !== root).map((other) => other.split(sep));
  const parts = root.split(sep);
  for (let count = 1; count < parts.length; count++) {
    const name = parts.slice(-count).join("/");
    if (name !== "" && others.every((other) => other.slice(-count).join("/") !== name)) return name;
  }
  return root;
}

/**
 * Makes a model's path absolute. With several roots, a relative path starts with its root's name; without
 * one it is taken only when a single root fits. Whether the path may be used is for the policy to say.
 */
export function resolvePath(roots: Roots, given: string): string {
  if (given.includes("\0")) throw new Failure("A path cannot hold a NUL character.");
  const plain = given.startsWith("file://") ? pathOfUrl(given) : expandHome(given, homedir());
  const path =
    process.platform === "win32" ? windowsPath(plain, [...roots, ...roots.map(realPath), homedir()]) : plain;
  if (isAbsolute(path) || roots.length === 1) return resolve(...roots.slice(0, 1), path);

  const named = inNamedRoot(roots, path);
  if (named) return named;

  const candidates = [...new Set(roots.map((root) => resolve(root, path)))];
  // Looking for a path that leads out of the roots would tell what exists out there.
  if (join(path).split(sep)[0] === "..") return resolve(...roots.slice(0, 1), path);
  const present = candidates.filter((candidate) => existsSync(candidate));
  const fitting = present.length > 0 ? present : candidates.filter((file) => existsSync(dirname(file)));
  const [only] = fitting;
  if (only && fitting.length === 1) return only;
  const choices = (fitting.length > 0 ? fitting : candidates).map((choice) => displayPath(roots, choice));
  throw new Failure(`The workspace has several roots. Say which you mean: ${choices.join(", ")}`);
}

/** A short spelling that `resolvePath` turns back into `path`. */
export function displayPath(roots: Roots, path: string): string {
  const root = rootOf(roots, path);
  if (root === undefined) return path;
  const route = relative(root, path).replaceAll(sep, "/");
  const named = roots.length > 1 ? posix.join(rootName(roots, root), route) : route || ".";
  // One root's name can be the start of a path in another.
  const resolved = roots.length > 1 ? inNamedRoot(roots, named) : path;
  if (resolved === undefined || relative(resolved, path) !== "") return path;
  return /^~($|\/)/.test(named) ? `./${named}` : named;
}

function inNamedRoot(roots: Roots, path: string): string | undefined {
  const route = `${join(path).replaceAll(sep, "/")}/`;
  const [named] = roots
    .map((root) => ({ root, prefix: `${rootName(roots, root)}/` }))
    .filter(({ prefix }) => route.startsWith(prefix))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  return named && resolve(join(named.root, route.slice(named.prefix.length)));
}

function pathOfUrl(url: string): string {
  try {
    return fileURLToPath(url);
  } catch {
    throw new Failure(`${url} does not name a local file. Give a plain path.`);
  }
}
