import { join } from "node:path";
import { foldersAbove } from "../common/paths.ts";
import { statsAt } from "./stats.ts";

/** The top of the checkout that holds `folder`. */
export function checkoutOf(folder: string): string | undefined {
  return [folder, ...foldersAbove(folder)].find((path) => statsAt(join(path, ".git")));
}

/** A root that lies in no checkout may become one. */
export function checkoutOrRoot(root: string): string {
  return checkoutOf(root) ?? root;
}

/** The files that git tracks in one checkout. */
export interface Tracked {
  /** Whether it is one of them, or a folder that holds one. */
  has(path: string): boolean;
  under(folder: string): string[];
}

export interface GitIndex {
  /** Differs whenever the answer may. */
  readonly stamp: string;
  tracked(): Promise<Tracked>;
}
