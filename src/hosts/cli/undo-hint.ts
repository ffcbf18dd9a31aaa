import { shellWord } from "../../common/shell-word.ts";
import type { TypedIn } from "./command.ts";
import { reviewStrings } from "./review-strings.ts";
import { shownPath, tell } from "./terminal/output.ts";

/** A shell's command, typed in a conversation, would go to the model. */
export function tellHowToUndo(chatPath: string, typedIn: TypedIn = "shell"): void {
  const file = shellWord(shownPath(chatPath).replace(/^-/, "./-"));
  const rewind = typedIn === "conversation" ? "/rewind" : `chatmd rewind ${file}`;
  tell(reviewStrings.howToUndo(`${rewind} --undo`), "dim");
}
