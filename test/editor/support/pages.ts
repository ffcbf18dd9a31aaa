import axe from "axe-core";
import type { Frame } from "playwright-core";
import { eventually, type useEditor } from "./fixture.ts";

/** Shows the sidebar, and resolves to the frame that it is drawn in. */
export async function openSidebar(editor: ReturnType<typeof useEditor>): Promise<Frame> {
  await editor.execute("chatmd.openPanel");
  const find = async () => {
    for (const frame of editor.page.frames())
      if (
        await frame
          .locator("main.app > *")
          .count()
          .catch(() => 0)
      )
        return frame;
    return undefined;
  };
  await eventually(find).toBeDefined();
  return find();
}

/** What axe rates as serious or critical, and whatever sticks out of the panel's side. */
export async function faultsIn(frame: Frame): Promise<string[]> {
  await frame.evaluate(axe.source);
  return frame.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ["violations"] });
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const wide = [...document.querySelectorAll(".page")].filter((it) => it.scrollWidth > it.clientWidth);
    return [
      ...serious.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      ),
      ...wide.map(() => "The page scrolls sideways."),
    ];
  });
}
