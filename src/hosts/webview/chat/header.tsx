import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import type { Setup } from "../../../app/transcript/view.ts";
import { act, request, showFailure, state } from "../bridge.ts";
import { Icon, IconButton } from "../ui/icon.tsx";
import { Menu, type MenuItem } from "../ui/menu.tsx";
import { running } from "./running.ts";
import { strings } from "./strings.ts";
import { ChatUsage } from "./usage.tsx";

export function Header(): VNode {
  const title = state.heading?.title || strings.newChat;
  const path = state.opened?.path ?? "";
  const started = path !== "";
  const { setup } = state;
  const more: MenuItem[] = [
    ...(started && !running.value
      ? [{ icon: "fold", label: strings.compact, choose: () => act("compact") }]
      : []),
    ...(started ? [{ icon: "export", label: strings.handOff, choose: () => act("handOffChat", path) }] : []),
    { icon: "gear", label: strings.settings, choose: () => act("showPage", "settings") },
  ];
  return (
    <header class="chat-header">
      <div class="line">
        <h1 class="ellipsis" title={title}>
          {title}
        </h1>
        <IconButton icon="add" label={strings.newChat} onClick={() => act("openChat")} />
        <IconButton icon="history" label={strings.chats} onClick={() => act("showPage", "chats")} />
        <IconButton
          icon="go-to-file"
          label={strings.openAsFile}
          disabled={!started}
          onClick={() => act("openAsFile", path)}
        />
        <Menu class="icon-button" label={strings.more} items={more}>
          <Icon name="ellipsis" />
        </Menu>
      </div>
      <div class="line model-line">
        {setup && <ConfigMenu {...setup} />}
        {setup?.config && <ModelMenu key={setup.config} {...setup} />}
        <ChatUsage />
      </div>
    </header>
  );
}

function ConfigMenu({ config, configs }: Setup): VNode {
  const items: MenuItem[] = [
    ...configs.map((name) => ({
      label: name,
      checked: name === config,
      choose: () => act("choose", "selectedConfig", name),
    })),
    { icon: "gear", label: strings.manageConfigs, choose: () => act("showPage", "settings") },
  ];
  return (
    <Menu label={strings.configIs(config ?? strings.none)} items={items}>
      <span class="ellipsis">{config ?? strings.chooseConfig}</span>
      <Icon name="chevron-down" />
    </Menu>
  );
}

function ModelMenu({ model }: Setup): VNode {
  const listed = useSignal<readonly string[]>([]);
  const items: MenuItem[] = [
    ...[...new Set([...(model ? [model] : []), ...listed.value])].map((id) => ({
      label: id,
      checked: id === model,
      choose: () => act("choose", "model", id),
    })),
    { icon: "edit", label: strings.otherModel, choose: () => act("typeModel") },
  ];
  const list = (): unknown => request("chatModels").then((ids) => (listed.value = ids), showFailure);
  return (
    <Menu label={strings.modelIs(model ?? strings.none)} items={items} onOpen={list}>
      <span class="ellipsis">{model ?? strings.chooseModel}</span>
      <Icon name="chevron-down" />
    </Menu>
  );
}
