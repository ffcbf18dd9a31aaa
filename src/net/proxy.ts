import type { Agent } from "node:http";
import { Failure } from "../common/failure.ts";
import { translated } from "../common/language.ts";
import { isLoopback } from "../config/address.ts";

const strings = translated(
  {
    badProxy:
      "The proxy in HTTPS_PROXY or ALL_PROXY cannot be used. Set HTTPS_PROXY to an http:// or https:// address.",
  },
  {
    badProxy: "无法使用 HTTPS_PROXY 或 ALL_PROXY 中的代理。请将 HTTPS_PROXY 设为 http:// 或 https:// 地址。",
  },
);

export interface ProxyRoute {
  readonly host: string;
  readonly agent: Agent;
}

const proxies = new Map<string, ProxyRoute>();

/**
 * The proxy that the environment names for this address. With none, the request must carry no agent at
 * all: only then does VS Code apply its own proxy under every value of `http.proxySupport`.
 */
export async function proxyFor(url: URL): Promise<ProxyRoute | undefined> {
  const { https_proxy, HTTPS_PROXY, all_proxy, ALL_PROXY } = process.env;
  if (!(https_proxy || HTTPS_PROXY || all_proxy || ALL_PROXY)) return undefined;
  if (url.protocol !== "https:" || isLoopback(url)) return undefined;
  const [{ getProxyForUrl }, { HttpsProxyAgent }] = await Promise.all([
    import("proxy-from-env"),
    import("https-proxy-agent"),
  ]);
  const address = getProxyForUrl(url.href);
  if (!address) return undefined;
  if (!/^https?:/i.test(address) || !URL.canParse(address)) throw new Failure(strings.badProxy);
  const proxy = proxies.get(address) ?? {
    host: new URL(address).host,
    agent: new HttpsProxyAgent(address, { keepAlive: true }),
  };
  proxies.set(address, proxy);
  return proxy;
}
