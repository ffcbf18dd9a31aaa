import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdit, type Edit } from "../../../src/chat/edit.ts";
import { moveBefore, textBefore, toBatch, toEdit } from "../../../src/hosts/vscode/buffer/splices.ts";

const words = fc.string({ unit: fc.constantFrom("a", "b", " ", "\n"), maxLength: 4 });
const shapes = fc.array(fc.tuple(fc.nat(6), fc.nat(3), words), { minLength: 1, maxLength: 4 });

/** Edits that do not overlap, from the end of the text to its start, as VS Code reports them. */
function editsIn(text: string, shape: [gap: number, length: number, insert: string][]): Edit[] {
  let end = text.length;
  return shape.map(([gap, length, insert]) => {
    const to = Math.max(0, end - gap);
    end = Math.max(0, to - length);
    return { from: end, to, insert };
  });
}

test("held changes can be taken back around a later keystroke, or made after it, with the same result", () => {
  const texts = fc.string({ minLength: 10, maxLength: 40 });
  let reordered = 0;
  fc.assert(
    fc.property(texts, fc.array(shapes, { maxLength: 3 }), shapes, (original, changes, keys) => {
      let text = original;
      const batches = changes.map((shape) => {
        const edits = editsIn(text, shape);
        const batch = toBatch(text, edits);
        text = edits.reduce(applyEdit, text);
        return batch;
      });
      expect(batches.reduceRight(textBefore, text)).toBe(original);

      const keystroke = editsIn(text, keys).at(-1);
      const moved = moveBefore(batches, keystroke);
      if (!moved) return;
      reordered++;
      const typed = applyEdit(text, keystroke);
      const reported = applyEdit(original, moved.edit);
      expect(moved.batches.reduceRight(textBefore, typed)).toBe(reported);
      expect(moved.batches.flat().map(toEdit).reduce(applyEdit, reported)).toBe(typed);
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(reordered).toBeGreaterThan(500);
});
