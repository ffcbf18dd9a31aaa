import type { Token } from "markdown-it";
import { type ComponentChild, type ComponentChildren, h, type VNode } from "preact";
import { act } from "../bridge.ts";
import { Icon } from "../ui/icon.tsx";
import { CodeBlock } from "./code-block.tsx";
import { strings } from "./strings.ts";
import { isWeb, linkTarget, pathInCode, splitAtPaths } from "./targets.ts";

const TASK = /^\[([ xX])\] /;
/** A short cell never wraps, and a long one keeps some width: the table scrolls instead. */
const SHORT_CELL = 14;
/** The parser sets no limit to emphasis within emphasis, which would overflow the stack. */
const DEEPEST = 40;

/** Turns markdown-it's flat list of opening and closing tokens into a tree. */
export function elementsOf(tokens: readonly Token[], growing = false): ComponentChild[] {
  const top: ComponentChild[] = [];
  const open: { token: Token; children: ComponentChild[] }[] = [];
  const add = (...children: ComponentChild[]): unknown => (open.at(-1)?.children ?? top).push(...children);
  let depth = 0;
  for (const token of tokens) {
    const inner = Math.max(depth, depth + token.nesting);
    depth += token.nesting;
    if (token.nesting !== 0 && inner > DEEPEST) continue;
    if (token.nesting > 0) open.push({ token, children: [] });
    else if (token.nesting < 0) add(...open.splice(-1).map((it) => container(it.token, it.children)));
    else if (token.type === "inline")
      add(
        inline(
          token,
          open.map((it) => it.token.tag),
        ),
      );
    else add(open.some((it) => it.token.tag === "a") ? inLink(token) : leaf(token, growing));
  }
  return top;
}

function container(token: Token, children: ComponentChild[]): ComponentChild {
  const { tag, hidden } = token;
  if (hidden) return children;
  if (tag === "a") return <Link target={linkTarget(String(token.attrGet("href")))}>{children}</Link>;
  if (tag === "table") return <Table>{children}</Table>;
  if (tag === "ol") return h(tag, { start: Number(token.attrGet("start") ?? 1) }, children);
  if (tag === "th" || tag === "td")
    return h(tag, { class: String(token.attrGet("style") ?? "").replace("text-align:", "align-") }, children);
  return h(tag, null, children);
}

function inline({ children, content }: Token, within: readonly string[]): ComponentChild {
  if (within.at(-2) === "tr" && content.length > SHORT_CELL)
    return <div class="long-cell">{elementsOf(children ?? [])}</div>;
  const [first, ...rest] = children ?? [];
  const mark = within.at(-2) === "li" && first?.type === "text" ? TASK.exec(content)?.[1] : undefined;
  if (!first || !mark) return elementsOf(children ?? []);
  return [<Task key="task" done={mark !== " "} />, prose(first.content.replace(TASK, "")), elementsOf(rest)];
}

function leaf(token: Token, growing: boolean): ComponentChild {
  const { type, content, info } = token;
  switch (type) {
    case "fence":
    case "code_block":
      return <CodeBlock code={content} language={/[\w+#-]+/.exec(info)?.[0] ?? ""} growing={growing} />;
    case "code_inline":
      return <Link target={pathInCode(content)}>{inLink(token)}</Link>;
    case "image": {
      // Fetching it would tell its server whatever the model put into the address.
      const source = String(token.attrGet("src"));
      const target = linkTarget(source);
      return <Link target={target}>{inLink(token, target)}</Link>;
    }
    case "hr":
      return <hr />;
    case "text":
      return prose(content);
    default:
      return inLink(token);
  }
}

/** Links cannot nest. */
function inLink({ type, content }: Token, unnamed?: string): ComponentChild {
  if (type === "code_inline") return <code>{content}</code>;
  if (type === "image") return [<Icon key="icon" name="file-media" />, content || unnamed];
  return type.endsWith("break") ? <br /> : content;
}

function prose(content: string): ComponentChild {
  return splitAtPaths(content).map(({ text, target }) => (target ? h(Link, { target }, text) : text));
}

function Link({ target, children }: { target?: string; children?: ComponentChildren }): VNode {
  if (!target) return <>{children}</>;
  const follow = (event: Event): void => {
    event.preventDefault();
    // VS Code's frame would open it a second time.
    event.stopPropagation();
    act("openLink", target);
  };
  return (
    <a href={isWeb(target) ? target : "#"} title={target} onClick={follow}>
      {children}
    </a>
  );
}

function Table({ children }: { children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex lint/a11y/useSemanticElements: the arrow keys scroll it
    <div class="table" role="group" aria-label={strings.table} tabIndex={0}>
      <table>{children}</table>
    </div>
  );
}

function Task({ done }: { done: boolean }): VNode {
  return (
    <span class="task" role="img" aria-label={done ? strings.done : strings.notDone}>
      <Icon name={done ? "pass-filled" : "circle-large"} />
    </span>
  );
}
