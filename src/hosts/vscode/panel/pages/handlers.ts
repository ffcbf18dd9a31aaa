import type { PagesRequests } from "../../../webview/pages-protocol.ts";
import type { Handlers } from "../../../webview/protocol.ts";
import type { Panel } from "../panel.ts";

export function pagesHandlers(_panel: Panel): Handlers<PagesRequests> {
  return {};
}
