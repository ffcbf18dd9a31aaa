// The least that an agent can do: post, print the stream, run the call, post again. It keeps no record.
// Usage: node floor.cjs URL RIPGREP [CHAT]
const { readFileSync } = require("node:fs");
const { request } = require("node:http");

const [url, ripgrep, chat] = process.argv.slice(2);
const messages = [{ role: "user", content: chat ? readFileSync(chat, "utf8") : "Go" }];
const output = (program, args) =>
  require("node:child_process").execFileSync(program, args, { encoding: "utf8", stdio: "pipe" });
const tools = {
  read_file: ({ path }) => readFileSync(path, "utf8"),
  search_files: ({ query }) => output(ripgrep, ["--line-number", query, "."]),
  run_command: ({ command }) => output("bash", ["-c", command]),
};

async function onResponse(response) {
  let rest = "";
  let call;
  for await (const chunk of response.setEncoding("utf8")) {
    const events = (rest + chunk).split("\n\n");
    rest = events.pop();
    const deltas = events
      .filter((event) => event !== "data: [DONE]")
      .map((event) => JSON.parse(event.slice("data: ".length)).choices[0].delta);
    call ??= deltas.find((delta) => delta.tool_calls)?.tool_calls[0];
    const text = deltas.map((delta) => delta.content ?? "").join("");
    if (text) process.stdout.write(text);
  }
  if (!call) return;
  const content = tools[call.function.name](JSON.parse(call.function.arguments));
  messages.push({ role: "assistant", tool_calls: [call] }, { role: "tool", tool_call_id: call.id, content });
  post();
}

function post() {
  const body = JSON.stringify({ model: "m", stream: true, messages });
  request(`${url}/chat/completions`, { method: "POST" }, onResponse).end(body);
}

post();
