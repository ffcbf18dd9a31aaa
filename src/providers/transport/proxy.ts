import type { Agent } from "node:http";
import { isLoopback } from "../../config/address.ts";
import { WireFault } from "../faults/wire-fault.ts";
import { strings } from "../strings.ts";

export interface Tunnel {
  readonly host: string;
  readonly agent: Agent;
}

const proxies = new Map<string, Tunnel>();

/**
 * The proxy that the environment names for this address. With none, the request must carry no agent at
 * all: only then does VS Code apply its own proxy under every value of `http.proxySupport`.
 */
export async function proxyFor(url: URL): Promise<Tunnel | undefined> {
  const { https_proxy, HTTPS_PROXY, all_proxy, ALL_PROXY } = process.env;
  if (!(https_proxy || HTTPS_PROXY || all_proxy || ALL_PROXY)) return undefined;
  if (url.protocol !== "https:" || isLoopback(url)) return undefined;
  const [{ getProxyForUrl }, { HttpsProxyAgent }] = await Promise.all([
    import("proxy-from-env"),
    import("https-proxy-agent"),
  ]);
  const address = getProxyForUrl(url.href);
  if (!address) return undefined;
  if (!/^https?:/i.test(address) || !URL.canParse(address)) throw new WireFault("unusable", strings.badProxy);
  const proxy = proxies.get(address) ?? {
    host: new URL(address).host,
    agent: new HttpsProxyAgent(address, { keepAlive: true }),
  };
  proxies.set(address, proxy);
  return proxy;
}
