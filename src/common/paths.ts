import { dirname, isAbsolute, join, relative, resolve, sep, win32 } from "node:path";

/** True for `folder` itself too. Both paths are absolute. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

export function isInsideAny(folders: readonly string[], path: string): boolean {
  return folders.some((folder) => isInside(folder, path));
}

export function expandHome(path: string, home: string): string {
  return /^~($|[\\/])/.test(path) ? join(home, path.slice(1)) : path;
}

/** How a link in `file` spells `target`: relative, so that the two can move together. */
export function relativeLink(file: string, target: string): string {
  return relative(dirname(file), target).replaceAll(sep, "/");
}

/** Where a link in a chat leads. A chat may come from anyone, so a path on an unknown share is taken as relative. */
export function resolveLink(folder: string, target: string): string {
  const path = resolve(folder, target);
  return isOnUnknownShare(path, [folder]) ? join(folder, target) : path;
}

/** The nearest first. */
export function foldersAbove(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];
}

const SHARE = /^[\\/]{2}(?:[?.][\\/]UNC[\\/])?(?![?.][\\/][a-z]:)([^\\/]+)[\\/][^\\/]/i;

/** Windows logs in to `\\host\share` at the first look, which hands that host the user's credentials. */
export function isOnUnknownShare(path: string, known: readonly string[]): boolean {
  const hostOf = (place: string): string | undefined =>
    SHARE.exec(win32.normalize(place))?.[1]?.toLowerCase();
  const host = hostOf(path);
  return host !== undefined && !known.map(hostOf).includes(host);
}

/** Windows reserves these names, whatever their extension. */
export function isWindowsDeviceName(name: string): boolean {
  return /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|$)/i.test(name);
}
