/**
 * Whether commands in these roots are confined. The first call tries the sandbox on scratch files. A `bwrap`
 * inside the roots is never run, since a command could have put it there.
 */
export async function sandboxAvailable(roots: readonly string[] = [process.cwd()]): Promise<boolean> {
  const { findBackend } = await import("./backend.ts");
  return (await findBackend(roots)) !== undefined;
}
