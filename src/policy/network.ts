/** True only when giving this whole command line the network is just a dependency install. */
export async function installsDependencies(command: string): Promise<boolean> {
  const { isInstall } = await import("./shell/installs.ts");
  return isInstall(command);
}
