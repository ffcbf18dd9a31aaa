import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { QueuedView } from "../../../app/transcript/view.ts";
import { act, state } from "../bridge.ts";
import { strings as composerStrings } from "../composer/strings.ts";
import { Fold } from "../ui/fold.tsx";
import { Icon } from "../ui/icon.tsx";
import { Menu, type MenuItem } from "../ui/menu.tsx";
import { TextEditor } from "../ui/text-editor.tsx";
import { running } from "./running.ts";
import { strings } from "./strings.ts";

const TODO_ICONS = { waiting: "circle-large", in_progress: "arrow-circle-right", done: "pass" };

/** The task in hand with the messages that join it, and then those that wait their turn. */
export function Tasks(): VNode | null {
  const { task, queue = [] } = state.work ?? {};
  if (queue.length === 0 && !(running.value && task?.steers.length)) return null;
  const entries = (later: boolean): VNode[] =>
    queue.flatMap((entry) =>
      (entry.lane === "later") === later ? (
        <Queued key={JSON.stringify(entry.name)} entry={entry} queue={queue} />
      ) : (
        []
      ),
    );
  return (
    <section class="tray" aria-label={strings.tasks}>
      <Fold open icon={<Icon name="list-tree" />} title={strings.queued(queue.length, !running.value)}>
        {() => (
          <ol class="tasks">
            <li>
              <Item
                icon="arrow-circle-right"
                text={task?.text ?? ""}
                status={running.value ? strings.in_progress : strings.paused}
              />
              <ol>
                {task?.steers.map((text, index) => (
                  <li key={index}>
                    <Item icon="check" text={text} status={strings.joined} />
                  </li>
                ))}
                {entries(false)}
              </ol>
            </li>
            {entries(true)}
          </ol>
        )}
      </Fold>
    </section>
  );
}

function Queued({ entry, queue }: { entry: QueuedView; queue: readonly QueuedView[] }): VNode {
  const editing = useSignal(false);
  const { name, lane } = entry;
  const { message } = name;
  const at = queue.indexOf(entry);
  const force = (to: "steer" | "later") => () => act("changeQueue", { kind: "force", ...name, lane: to });
  const move = (to: number) => () => act("changeQueue", { kind: "move", ...name, to });
  const items: MenuItem[] = [
    ...(lane === "steer"
      ? []
      : [{ icon: "debug-step-into", label: composerStrings.steerNow, choose: force("steer") }]),
    ...(lane === "later" ? [] : [{ icon: "clock", label: composerStrings.runLater, choose: force("later") }]),
    ...(at > 0 ? [{ icon: "arrow-up", label: strings.moveUp, choose: move(at - 1) }] : []),
    ...(at < queue.length - 1 ? [{ icon: "arrow-down", label: strings.moveDown, choose: move(at + 1) }] : []),
    { icon: "edit", label: strings.edit, choose: () => (editing.value = true) },
    { icon: "trash", label: strings.drop, choose: () => act("changeQueue", { kind: "drop", ...name }) },
  ];
  const save = (text: string): void => {
    act("changeQueue", { kind: "edit", ...name, text });
    editing.value = false;
  };
  return (
    <li>
      {editing.value ? (
        <TextEditor
          label={strings.edit}
          initial={message}
          actions={[{ label: strings.save, run: save }]}
          cancel={() => (editing.value = false)}
        />
      ) : (
        <Item
          icon={lane === "later" ? "circle-large" : "debug-step-into"}
          text={entry.shown.text || message}
          status={strings[`${lane}Lane`]}
        >
          <Menu class="icon-button" label={strings.changeQueued(message)} items={items}>
            <Icon name="ellipsis" />
          </Menu>
        </Item>
      )}
    </li>
  );
}

export function Todos(): VNode | null {
  const todos = state.work?.todos ?? [];
  if (todos.length === 0) return null;
  const done = todos.filter((todo) => todo.state === "done").length;
  const finished = done === todos.length;
  return (
    <section class="tray" aria-label={strings.todos}>
      <Fold
        key={finished}
        open={!finished}
        icon={<Icon name="checklist" />}
        title={`${strings.todos} · ${done}/${todos.length}`}
      >
        {() => (
          <ol class="todos">
            {todos.map(({ step, state: stage }, index) => (
              <li key={index} class={stage}>
                <Item icon={TODO_ICONS[stage]} text={`${index + 1}. ${step}`} status={strings[stage]} />
              </li>
            ))}
          </ol>
        )}
      </Fold>
    </section>
  );
}

function Item(props: { icon: string; text: string; status: string; children?: VNode }): VNode {
  const { icon, text, status, children } = props;
  return (
    <div class="item">
      <Icon name={icon} />
      <span class="ellipsis" title={text}>
        {text}
      </span>
      <span class="status">{status}</span>
      {children}
    </div>
  );
}
