export function spellBytes(bytes: number): string {
  if (bytes < 999_000) return `${Math.ceil(bytes / 1e3)} KB`;
  return bytes < 999e6 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
