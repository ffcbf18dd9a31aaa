import { arrange } from "../../../src/tools/sandbox/layout.ts";

export const layout = (rules, network = "none") => ({
  ...arrange(rules),
  home: "/Users/me",
  tempFolder: "/Users/me/t",
  cwd: "/Users/me/app",
  network,
});
