import type { TestProject } from "vitest/node";
import { startCodeServer } from "./code-server.ts";

export default async function setup(project: TestProject) {
  const { stop, ...server } = await startCodeServer();
  project.provide("codeServer", server);
  return stop;
}
