import { decode, encodingOf, UTF8 } from "../tools/builtin/encoding.ts";

/** Undefined for bytes that are not text. */
export async function decodeText(bytes: Buffer): Promise<string | undefined> {
  const encoding = await encodingOf(bytes, UTF8);
  return encoding && decode(bytes, encoding);
}
