type Indentation = "tabs" | "spaces" | "mixed" | "none";

/** One space does not count: block comments begin their lines with it. */
export function indentationOf(text: string): Indentation {
  const tabs = /^\t[ \t]*\S/m.test(text);
  const spaces = /^ {2}[ \t]*\S/m.test(text);
  if (tabs) return spaces ? "mixed" : "tabs";
  return spaces ? "spaces" : "none";
}
