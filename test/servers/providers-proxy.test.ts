import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { KEY, profileOf, requestOf, serve } from "../providers/harness.ts";
import { says } from "../support/model-server.ts";
import { scratchFolder } from "../support/scratch.ts";

// Node reads NODE_EXTRA_CA_CERTS only as it starts, so the client needs a process of its own.
const CLIENT = `
  import { streamReply } from "./src/providers/client.ts";
  const onEvent = (event) => event.type === "text" && process.stdout.write(event.text);
  const ask = () => streamReply({ ...JSON.parse(process.argv[2]), quirks: new Set(), signal: new AbortController().signal, onEvent });
  ask().then(ask).catch((error) => process.stdout.write(error.message));`;

/** A model behind a certificate of its own, and a proxy that leads every tunnel to it. */
async function company() {
  const folder = scratchFolder();
  const [key, cert, client] = ["key.pem", "cert.pem", "client.cjs"].map((name) => join(folder, name));
  const names = ["-subj", "/CN=models.test", "-addext", "subjectAltName=DNS:models.test,IP:127.0.0.1"];
  execFileSync(
    "openssl",
    ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, ...names],
    { stdio: "ignore" },
  );
  await build({
    stdin: { contents: CLIENT, resolveDir: "." },
    bundle: true,
    platform: "node",
    outfile: client,
  });
  const model = await serve(() => says("Hi"), {
    key: KEY,
    tls: { key: readFileSync(key), cert: readFileSync(cert) },
  });

  const tunnels: string[] = [];
  const proxy = createServer().on("connect", (request, socket) => {
    tunnels.push(`${request.url} ${request.rawHeaders.join(" ")}`);
    socket.on("error", () => socket.destroy());
    if (request.headers["proxy-authorization"] !== `Basic ${btoa("me:password")}`) {
      socket.end("HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n");
      return;
    }
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const upstream = connect(Number(new URL(model.url).port), "127.0.0.1").on("error", () =>
      socket.destroy(),
    );
    socket.pipe(upstream).pipe(socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const proxyHost = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;

  async function askTwice(baseUrl: string, env: Record<string, string> = {}) {
    const options = JSON.stringify({ profile: profileOf("openai-chat", { baseUrl }), request: requestOf() });
    const trusting = { HTTPS_PROXY: `http://me:password@${proxyHost}`, NODE_EXTRA_CA_CERTS: cert };
    return (await promisify(execFile)(process.execPath, [client, options], { env: { ...trusting, ...env } }))
      .stdout;
  }
  return { model, proxy, proxyHost, tunnels, askTwice };
}

test("requests share one tunnel, and the proxy sees no key", async () => {
  const { askTwice, tunnels } = await company();
  expect(await askTwice("https://models.test/v1")).toBe("HiHi");
  expect(tunnels).toEqual([expect.stringMatching(/^models.test:443 /)]);
  expect(tunnels[0]).not.toContain(KEY);
});

test("loopback is reached directly", async () => {
  const { askTwice, tunnels, model } = await company();
  expect([await askTwice(model.url), tunnels, model.connections()]).toEqual(["HiHi", [], 1]);
});

test("an unknown certificate stops the request and names the fix", async () => {
  const { askTwice, model } = await company();
  expect(await askTwice("https://models.test/v1", { NODE_EXTRA_CA_CERTS: "" })).toMatch(
    /not trusted.*NODE_EXTRA_CA_CERTS/,
  );
  expect(model.requests).toEqual([]);
});

test("a proxy that refuses the password, or is down, is named without the password", async () => {
  const { askTwice, proxy, proxyHost } = await company();
  const refused = await askTwice("https://models.test/v1", { HTTPS_PROXY: `http://me:hunter2@${proxyHost}` });
  expect(refused).toMatch(/proxy .*HTTPS_PROXY/);
  expect(refused).not.toContain("hunter2");
  proxy.close();
  expect(await askTwice("https://models.test/v1")).toContain(`ECONNREFUSED, through the proxy ${proxyHost})`);
});
