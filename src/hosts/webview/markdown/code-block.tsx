import { useSignal } from "@preact/signals";
import { h, type VNode } from "preact";
import { useRef } from "preact/hooks";
import { act } from "../bridge.ts";
import { IconButton } from "../ui/icon.tsx";
import { highlightLines, type Piece } from "./highlight.ts";
import { LazyParts } from "./lazy-parts.tsx";
import { splitCode } from "./parts.ts";
import { strings } from "./strings.ts";

/** Growing code is coloured in short chunks, so that a word costs only the last of them. */
const CHUNK = /(?:[^\n]*\n|[^\n]+){1,40}/g;
/** Past this many characters, colours would hold up the page. */
const MOST_COLOURED = 20_000;

interface CodeProps {
  code: string;
  language: string;
  growing: boolean;
}

export function CodeBlock({ code, language, growing }: CodeProps): VNode {
  const copied = useSignal(false);
  const text = code.replace(/\n$/, "");
  const copy = (): void => {
    act("copy", text);
    copied.value = true;
  };
  const forget = (): boolean => (copied.value = false);
  return (
    <div class="code-block">
      <div class="code-bar">
        <span class="ellipsis">{language}</span>
        <IconButton icon="insert" label={strings.insert} onClick={() => act("insertCode", text)} />
        <IconButton
          icon={copied.value ? "check" : "copy"}
          label={copied.value ? strings.copied : strings.copy}
          onClick={copy}
          onBlur={forget}
          onPointerLeave={forget}
        />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex lint/a11y/useSemanticElements: the arrow keys scroll it */}
      <pre role="group" aria-label={strings.code} tabIndex={0}>
        <Lines code={text} language={language} growing={growing} />
      </pre>
    </div>
  );
}

function Lines({ code, language, growing }: CodeProps): VNode {
  const drawn = useRef(new Map<string, VNode[]>());
  const cut = code.length > MOST_COLOURED ? code.lastIndexOf("\n", MOST_COLOURED) + 1 : code.length;
  const coloured = code.slice(0, cut);
  const uncoloured = cut < code.length ? splitCode(code.slice(cut)) : [];
  const chunks = (growing ? coloured.match(CHUNK) : undefined) ?? [coloured];
  drawn.current = new Map(
    chunks.map((chunk, index) => {
      const key = `${index} ${language} ${chunk}`;
      return [key, drawn.current.get(key) ?? highlightLines(chunk, language).map(line)];
    }),
  );
  return (
    <code>
      {[...drawn.current.values()].flat()}
      <LazyParts parts={uncoloured}>{(part) => <span class="plain">{part}</span>}</LazyParts>
    </code>
  );
}

function line(pieces: readonly Piece[]): VNode {
  return (
    <span>{pieces.map(({ text, kinds }) => (kinds ? h("span", { "data-kinds": kinds }, text) : text))}</span>
  );
}
