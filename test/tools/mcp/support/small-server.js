// A stdio server with no library, whose tools and faults come from plan.json in its working folder.
import { spawn } from "node:child_process";
import { appendFileSync, closeSync, existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const plan = () => JSON.parse(readFileSync("plan.json", "utf8"));
const record = (event) => appendFileSync("events.log", `${event}\n`);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const text = (value) => ({ content: [{ type: "text", text: value }] });

async function released() {
  while (existsSync("hold")) await sleep(10);
}

function die(lastWords) {
  process.stderr.write(lastWords, () => process.exit(3));
  return new Promise(() => {});
}

function chatter(stream) {
  stream.write("\u001b[31mnoise\u001b[0m {\n".repeat(5000), () => setImmediate(chatter, stream));
}

const tools = {
  crash: () => die("out of cheese\n"),
  reply: (result) => result,
  verbatim({ line }, id) {
    process.stdout.write(`${line.replace("ID", id)}\n`);
    return new Promise(() => {});
  },
  mute: () => new Promise(() => closeSync(1)),
  env: () => text(JSON.stringify(process.env)),
  wait: () => released().then(() => text("released")),
  announce() {
    send({ method: "notifications/tools/list_changed" });
    return text("announced");
  },
  stubborn() {
    const program = 'process.on("SIGTERM", () => {}); console.log("ready"); setTimeout(() => {}, 60000)';
    const child = spawn(process.execPath, ["-e", program]);
    return new Promise((done) => child.stdout.once("data", () => done(text(`${process.pid} ${child.pid}`))));
  },
};

const methods = {
  async initialize({ protocolVersion }) {
    await released();
    const capabilities = { tools: { listChanged: true } };
    return { protocolVersion, capabilities, serverInfo: { name: "small", version: "1" } };
  },
  async "tools/list"() {
    const { tools: names = Object.keys(tools), readOnly = [], listed = [], announcesWhileListing } = plan();
    record("list");
    await released();
    if (announcesWhileListing) tools.announce();
    const describe = (name) => ({
      name,
      inputSchema: { type: "object" },
      annotations: { readOnlyHint: readOnly.includes(name) },
    });
    return { tools: [...names.map(describe), ...listed] };
  },
  "tools/call"({ name, arguments: input }, id) {
    record(`call ${name}`);
    return tools[name]?.(input, id) ?? text(`ran ${name}`);
  },
  "notifications/cancelled": () => record("cancelled"),
};

record("start");
if (plan().dies) await die(plan().dies);
if (plan().chatty) [process.stdout, process.stderr].forEach(chatter);
createInterface({ input: process.stdin })
  .on("close", () => {
    if (existsSync("events.log")) record("saved");
    process.exit();
  })
  .on("line", async (line) => {
    const { id, method, params } = JSON.parse(line);
    const result = await methods[method]?.(params, id);
    if (id !== undefined && result) send({ id, result });
  });
