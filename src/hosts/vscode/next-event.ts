import type * as vscode from "vscode";

/** Resolves to true at the first event that is wanted, and to false if none comes within the limit. */
export function nextEvent<T>(
  event: vscode.Event<T>,
  isWanted: (value: T) => boolean,
  limitMs: number,
): Promise<boolean> {
  return new Promise((resolve) => {
    const end = (came: boolean): void => {
      watch.dispose();
      clearTimeout(limit);
      resolve(came);
    };
    const limit = setTimeout(end, limitMs, false);
    const watch = event((value) => isWanted(value) && end(true));
  });
}
