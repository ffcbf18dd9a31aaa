export function isChatPath(path: string): boolean {
  return /\.chat\.md$/i.test(path);
}
