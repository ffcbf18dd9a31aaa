import "./settings.css";
import type { VNode } from "preact";
import { Configs } from "./configs.tsx";
import { General } from "./general.tsx";
import { Permissions } from "./permissions.tsx";
import { Servers } from "./servers.tsx";
import { Skills } from "./skills.tsx";
import { Storage } from "./storage.tsx";

export function SettingsPage(): VNode {
  return (
    <div class="settings stack">
      <General>
        <Configs />
        <Permissions />
        <Servers />
        <Skills />
        <Storage />
      </General>
    </div>
  );
}
