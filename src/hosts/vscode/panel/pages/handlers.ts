import type { PagesRequests } from "../../../webview/pages-protocol.ts";
import type { Handlers } from "../../../webview/protocol.ts";
import type { Panel } from "../panel.ts";
import { followSettings } from "./changes.ts";
import { configHandlers } from "./configs.ts";
import { historyHandlers } from "./history.ts";
import { settingsHandlers } from "./settings.ts";

export function pagesHandlers(panel: Panel): Handlers<PagesRequests> {
  const changing = followSettings(panel);
  return {
    ...configHandlers(panel.session.host, changing),
    ...settingsHandlers(panel.session, changing),
    ...historyHandlers(panel),
  };
}
