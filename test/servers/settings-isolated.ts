// Runs in a network namespace of its own: starts servers on the given ports, and prints what is found.
import { createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { resolveProfile } from "../../src/app/models/profile.ts";
import { NoModelFailure } from "../../src/app/models/select-config.ts";
import { loadSettings } from "../../src/app/settings/load.ts";
import { secretFile } from "../../src/storage/secrets.ts";
import { startModelServer } from "../support/model-server.ts";

if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("This needs a network of its own.");

const servers: Record<string, string[] | "silent"> = JSON.parse(process.argv[2]);
for (const [port, ids] of Object.entries(servers)) {
  if (ids === "silent") createServer().listen(Number(port), "127.0.0.1");
  else await startModelServer([], { port: Number(port), models: ids.map((id) => ({ id })) });
}

const host = { roots: () => [], trusted: () => true, locale: "en", secrets: secretFile() };
const notices: string[] = [];
const choice = {
  chat: {},
  signal: new AbortController().signal,
  notify: (text: string) => void notices.push(text),
};
const result = await resolveProfile(host, await loadSettings(host), choice).then(
  ({ baseUrl, model }) => ({ baseUrl, model, notices }),
  (error) => ({ noModel: error instanceof NoModelFailure, message: error.message }),
);
process.stdout.write(JSON.stringify(result), () => process.exit());
