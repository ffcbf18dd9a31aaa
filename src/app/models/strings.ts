import { translated } from "../../common/language.ts";
import { shellWord } from "../../common/shell-word.ts";
export const strings = translated(
  {
    noKey: (host: string) => `there is no API key for ${host}.`,
    enterKeyInEditor: "Enter one with the command Edit API Config.",
    enterKeyInTerminal: (name: string) => `Run: chatmd login ${shellWord(name)}`,
    noModelName: "no model is named. Set model_name to one of those that chatmd models lists.",
    noAnswer: (host: string) => `${host} did not answer in time. Check the address and your network.`,
    smallWindow: (model: string, tokens: number) =>
      `Ollama gives ${model} only ${tokens} tokens, so the chat will be compacted often. For more, start Ollama with OLLAMA_CONTEXT_LENGTH=32768.`,
    whichConfig: "No config is selected. Which one should answer?",
    noneSelected: (known: string) =>
      `No config is selected. Set chatmd.selectedConfig, or selectedConfig in the chat, to one of: ${known}.`,
    foundKey: (provider: string, variable: string) => `${provider}, with the key in ${variable}`,
    foundServer: (server: string, host: string) => `${server} at ${host}`,
    usingFound: (found: string, model: string) =>
      `No model is configured, so this uses ${model} from ${found}. Run chatmd login to choose.`,
    offerFound: (found: string) => `No model is configured. Use ${found}?`,
    offerDetail: (model: string, path: string) =>
      `Chats will go to ${model}. The config is saved in ${path}, with no key in it.`,
    noModelInEditor: "No model is configured. Run the command Add API Config.",
    noModelInTerminal: (path: string) =>
      `No model is configured. Run chatmd login, set a key such as ANTHROPIC_API_KEY or OPENAI_API_KEY, start Ollama, or add a config to ${path}.`,
  },
  {
    noKey: (host) => `没有用于 ${host} 的 API 密钥。`,
    enterKeyInEditor: "请通过“编辑 API 配置”命令输入。",
    enterKeyInTerminal: (name) => `请运行：chatmd login ${shellWord(name)}`,
    noModelName: "未指定模型。请从 chatmd models 列出的模型中选一个填入 model_name。",
    noAnswer: (host) => `${host} 未及时响应，请检查地址和网络。`,
    smallWindow: (model, tokens) =>
      `Ollama 只为 ${model} 提供 ${tokens} 个 token 的上下文，对话会被频繁压缩。如需更多，请以 OLLAMA_CONTEXT_LENGTH=32768 启动 Ollama。`,
    whichConfig: "尚未选择配置。要使用哪一个？",
    noneSelected: (known) =>
      `尚未选择配置。请将 chatmd.selectedConfig 或对话中的 selectedConfig 设为以下之一：${known}。`,
    foundKey: (provider, variable) => `${provider}（密钥来自 ${variable}）`,
    foundServer: (server, host) => `${host} 上的 ${server}`,
    usingFound: (found, model) =>
      `尚未配置模型，本次使用 ${found} 的 ${model}。运行 chatmd login 可自行选择。`,
    offerFound: (found) => `尚未配置模型。要使用 ${found} 吗？`,
    offerDetail: (model, path) => `对话将发送给 ${model}。配置会保存到 ${path}，其中不含密钥。`,
    noModelInEditor: "尚未配置模型。请运行“添加 API 配置”命令。",
    noModelInTerminal: (path) =>
      `尚未配置模型。请运行 chatmd login、设置 ANTHROPIC_API_KEY 或 OPENAI_API_KEY 等密钥、启动 Ollama，或在 ${path} 中添加配置。`,
  },
);
