/** Spells a word so that a printed command can be pasted. On Windows only double quotes suit both shells. */
export function shellWord(word: string, platform: NodeJS.Platform = process.platform): string {
  if (platform === "win32") return /^[\w./:\\\u4e00-\u9fff-]+$/.test(word) ? word : `"${word}"`;
  return /^[\w./:\u4e00-\u9fff-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
