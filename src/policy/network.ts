/** True only when giving this whole command line the network is just a dependency install. */
export async function installsDependencies(command: string): Promise<boolean> {
  return ["npm install", "npm ci"].includes(command);
}
