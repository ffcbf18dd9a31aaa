import { createRequire } from "node:module";

const entry = createRequire(import.meta.url).resolve("@modelcontextprotocol/server-everything/dist/index.js");

export const EVERYTHING_SERVER = { command: process.execPath, args: [entry, "stdio"] };
