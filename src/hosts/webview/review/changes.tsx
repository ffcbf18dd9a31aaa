import "./review.css";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { act, state } from "../bridge.ts";
import { running } from "../chat/running.ts";
import { Fold } from "../ui/fold.tsx";
import { Icon, IconButton } from "../ui/icon.tsx";
import { Counts } from "../ui/line-counts.tsx";
import type { ChangeView, LineCounts } from "./protocol.ts";
import { strings } from "./strings.ts";

const ICONS = { A: "diff-added", D: "diff-removed", M: "diff-modified" };
const MOST_ROWS = 200;

/** Hidden during a run, which holds the chat and may change the files again. */
export function Changes(): VNode | null {
  const path = state.opened?.path;
  const isRunning = running.value;
  useEffect(() => {
    if (path && !isRunning) act("listChanges");
  }, [path, isRunning]);
  const files = state.changes?.path === path ? (state.changes?.files ?? []) : [];
  if (isRunning || files.length === 0) return null;
  const sum = (key: keyof LineCounts): number =>
    files.reduce((total, { lines }) => total + (lines?.[key] ?? 0), 0);
  const title = (
    <>
      {strings.files(files.length)} <Counts added={sum("added")} removed={sum("removed")} />
    </>
  );
  return (
    <section class="tray changes" aria-label={strings.changes}>
      <Fold open icon={<Icon name="diff-multiple" />} title={title}>
        {() => (
          <ol>
            {files.slice(0, MOST_ROWS).map((file) => (
              <Row key={file.shown} {...file} />
            ))}
            {files.length > MOST_ROWS && (
              <li class="item status">{strings.more(files.length - MOST_ROWS)}</li>
            )}
          </ol>
        )}
      </Fold>
      <div class="for-all">
        <IconButton icon="check-all" label={strings.keepAll} onClick={() => act("passOnChange", "keep")} />
        <IconButton icon="discard" label={strings.undoAll} onClick={() => act("passOnChange", "undo")} />
      </div>
    </section>
  );
}

function Row({ shown, status, lines, mixed, unsaved }: ChangeView): VNode {
  const cut = shown.lastIndexOf("/");
  return (
    <li class="item">
      <Icon name={ICONS[status]} />
      <button
        type="button"
        class="ellipsis"
        title={`${shown} (${strings[status]})`}
        onClick={() => act("openChange", shown)}
      >
        {shown.slice(cut + 1)} <span class="status">{shown.slice(0, Math.max(cut, 0))}</span>
      </button>
      {unsaved && (
        <span role="img" title={strings.unsaved} aria-label={strings.unsaved}>
          <Icon name="circle-filled" />
        </span>
      )}
      {mixed && (
        <span role="img" title={strings.mixed} aria-label={strings.mixed}>
          <Icon name="warning" />
        </span>
      )}
      {lines ? <Counts {...lines} /> : <span class="status">{strings.binary}</span>}
      <IconButton
        icon="check"
        label={strings.keep(shown)}
        onClick={() => act("passOnChange", "keep", shown)}
      />
      <IconButton
        icon="discard"
        label={strings.undo(shown)}
        onClick={() => act("passOnChange", "undo", shown)}
      />
    </li>
  );
}
