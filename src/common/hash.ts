import { sha256 as inJavaScript } from "@noble/hashes/sha2.js";

/** Loading Node's crypto takes longer than hashing a few paths without it, which is all that a start needs. */
const SHORT = 500;

export function sha256(data: string | Uint8Array): string {
  if (data.length < SHORT) return Buffer.from(inJavaScript(Buffer.from(data))).toString("hex");
  return process.getBuiltinModule("node:crypto").hash("sha256", data);
}
