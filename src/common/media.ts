const SIGNATURES: readonly (readonly [mediaType: string, start: RegExp])[] = [
  ["image/png", /^\x89PNG\r\n/],
  ["image/jpeg", /^\xff\xd8\xff/],
  ["image/gif", /^GIF8[79]a/],
  ["image/webp", /^RIFF.{4}WEBP/s],
  ["application/pdf", /^%PDF-/],
];

/**
 * Names the binary formats that models accept. It goes by content, because providers refuse an image
 * whose declared type is wrong, and a JPEG saved as `.png` is common.
 */
export function modelMediaType(bytes: Buffer): string | undefined {
  const head = bytes.toString("latin1", 0, 12);
  return SIGNATURES.find(([, start]) => start.test(head))?.[0];
}
