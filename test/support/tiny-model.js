// A tiny GGUF model, to test the agent against a real llama.cpp server with no trained model.
// The weights are a fixed next-token table: nothing is random, and the file is always the same.
// On /v1/chat/completions, /v1/responses and /v1/messages it answers "Hello, 你好世界 🌍" and stops.
// For a tool call, offer tools and put CALL_TOOL in the last user message: it makes one call, then
// answers the tool's result with the sentence. Or set tool_choice to "required" ({"type":"any"} on
// /v1/messages) to get the sentence and then a call. It calls the tool whose name sorts first, with
// the required arguments only: strings are "你好🌍", numbers 1, booleans false and arrays empty.
// A prompt costs one token per byte.

const CONTEXT = 131072;
const WIDTH = 32; // Embedding size: one dimension for each state of the table.
const GAP = 50; // Logit distance between ranks, wide enough that sampling takes the best allowed token.

const TEMPLATE = String.raw`
{%- if tools %}
  {{- '<|im_start|>system\nYou may call these tools:\n<tools>\n' }}
  {%- for tool in tools %}{{- tool | tojson }}{{- '\n' }}{%- endfor %}
  {{- '</tools><|im_end|>\n' }}
{%- endif %}
{%- for message in messages %}
  {{- '<|im_start|>' + message.role + '\n' }}
  {%- if message.content %}{{- message.content }}{%- endif %}
  {%- for call in message.tool_calls or [] %}
    {{- '<tool_call>\n{"name": "' + call.function.name + '", "arguments": ' }}
    {{- call.function.arguments | tojson }}{{- '}\n</tool_call>' }}
  {%- endfor %}
  {{- '<|im_end|>\n' }}
{%- endfor %}
{%- if add_generation_prompt %}
  {{- '<|im_start|>assistant\n' }}
  {%- set last = messages[-1] %}
  {%- if tools and last.role == 'user' and 'CALL_TOOL' in last.content %}{{- '<|cue|>' }}{%- endif %}
{%- endif %}`.trim();

// Byte-level BPE spells each byte as one printable character.
let spare = 256;
const printable = (b) => (b > 32 && b < 127) || (b > 160 && b !== 173);
const BYTES = Array.from({ length: 256 }, (_, b) => String.fromCharCode(printable(b) ? b : spare++));
const spell = (text) => [...Buffer.from(text)].map((b) => BYTES[b]).join("");

const [START, END, CUE] = ["<|im_start|>", "<|im_end|>", "<|cue|>"];
const [CALL, CALL_END] = ["<tool_call>", "</tool_call>"];
const SENTENCE = ["Hello", ", ", "你好", "世界", " 🌍"].map(spell);
const ARGUMENT = spell("你好🌍");
const MERGE = [spell("\0"), spell("\0")]; // The loader requires at least one merge.
const TOKENS = [...BYTES, MERGE.join(""), ...SENTENCE, ARGUMENT, START, END, CUE, CALL, CALL_END];
const tokenType = (t) => ([START, END, CUE].includes(t) ? 3 : [CALL, CALL_END].includes(t) ? 4 : 1);

// [last token, next tokens, best first]. Later choices matter only when a grammar forbids earlier ones.
const TABLE = [
  [null, [SENTENCE[0]]], // Any token without a row of its own.
  ...SENTENCE.map((token, i) => [token, i + 1 < SENTENCE.length ? [SENTENCE[i + 1]] : [END, CALL]]),
  [CUE, [CALL]],
  [CALL, [spell("\n")]],
  ['"', [ARGUMENT]],
  [ARGUMENT, ['"']],
  [CALL_END, [END]],
];
// Then whatever closes a JSON value soonest, then every other token, with white space last.
const BLANKS = [..." \n\t\r"].map(spell);
const FALLBACK = [CALL_END, CALL, ...'}]",:1', ...TOKENS.filter((t) => !BLANKS.includes(t)), ...BLANKS];

// The only block is all zeros, so the logits depend on the last token alone. Its embedding is one-hot,
// which RMS normalisation scales by sqrt(WIDTH), and selects one column of the output matrix.
const embedding = new Float32Array(TOKENS.length * WIDTH);
const output = new Float32Array(TOKENS.length * WIDTH);
TOKENS.forEach((token, id) => {
  embedding[
    id * WIDTH +
      Math.max(
        0,
        TABLE.findIndex(([last]) => last === token),
      )
  ] = 1;
});
TABLE.forEach(([, next], state) => {
  [...new Set([...next, ...FALLBACK])].forEach((token, rank) => {
    output[TOKENS.indexOf(token) * WIDTH + state] = (-rank * GAP) / Math.sqrt(WIDTH);
  });
});
const ones = new Float32Array(WIDTH).fill(1);
const zeros = new Float32Array(WIDTH * WIDTH);
const TENSORS = [
  ["token_embd", [WIDTH, TOKENS.length], embedding],
  ["output", [WIDTH, TOKENS.length], output],
  ...["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"].map((name) => [name, [WIDTH], ones]),
  ...["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"].map((name) => [
    `blk.0.${name}`,
    [WIDTH, WIDTH],
    zeros,
  ]),
];

// GGUF version 3, little-endian. A metadata value is its type number, then its bytes.
const raw = (typed) => Buffer.from(typed.buffer);
const u32 = (n) => raw(Uint32Array.of(n));
const u64 = (n) => raw(BigUint64Array.of(BigInt(n)));
const str = (s) => [u64(Buffer.byteLength(s)), Buffer.from(s)];
const uint = (n) => [u32(4), u32(n)];
const text = (s) => [u32(8), str(s)];
const list = (type, items) => [u32(9), u32(type), u64(items.length), items];
const METADATA = Object.entries({
  "general.architecture": text("llama"),
  "general.name": text("tiny"),
  "llama.context_length": uint(CONTEXT),
  "llama.embedding_length": uint(WIDTH),
  "llama.feed_forward_length": uint(WIDTH),
  "llama.block_count": uint(1),
  "llama.attention.head_count": uint(1),
  "llama.attention.layer_norm_rms_epsilon": [u32(6), raw(Float32Array.of(1e-6))],
  "tokenizer.ggml.model": text("gpt2"),
  "tokenizer.ggml.pre": text("gpt-2"),
  "tokenizer.ggml.tokens": list(8, TOKENS.map(str)),
  "tokenizer.ggml.token_type": list(5, TOKENS.map(tokenType).map(u32)),
  "tokenizer.ggml.merges": list(8, [str(MERGE.join(" "))]),
  "tokenizer.ggml.bos_token_id": uint(TOKENS.indexOf(START)),
  "tokenizer.ggml.eos_token_id": uint(TOKENS.indexOf(END)),
  "tokenizer.chat_template": text(TEMPLATE),
});

/** The bytes of the model file. */
export function tinyModel() {
  const parts = [Buffer.from("GGUF"), u32(3), u64(TENSORS.length), u64(METADATA.length)];
  for (const [key, value] of METADATA) parts.push(str(key), value);
  let offset = 0; // Every tensor's size is a multiple of the 32-byte alignment.
  for (const [name, shape, data] of TENSORS) {
    parts.push(str(`${name}.weight`), u32(shape.length), shape.map(u64), u32(0 /* F32 */), u64(offset));
    offset += data.byteLength;
  }
  const header = Buffer.concat(parts.flat(Infinity));
  const padding = Buffer.alloc(-header.length & 31);
  return Buffer.concat([header, padding, ...TENSORS.map(([, , data]) => raw(data))]);
}
