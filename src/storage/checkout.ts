import { join } from "node:path";
import { foldersAbove } from "../common/paths.ts";
import { statsAt } from "./stats.ts";

/** The top of the checkout that holds `folder`. */
export function checkoutOf(folder: string): string | undefined {
  return [folder, ...foldersAbove(folder)].find((path) => statsAt(join(path, ".git")));
}

/** What git tracks in one checkout. */
export interface GitIndex {
  /** Differs whenever the answer may. */
  readonly stamp: string;
  /** The paths of its files, and of the folders that hold them. */
  paths(): Promise<ReadonlySet<string>>;
}
