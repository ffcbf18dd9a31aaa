import { translated } from "../common/language.ts";

export const strings = translated(
  {
    inConfig: (name: string, problem: string) => `Config "${name}": ${problem}`,
    unreachable: (host: string, cause: string) =>
      `cannot reach ${host} (${cause}). Check base_url and the network, and that the server is running.`,
    broken: (host: string, cause: string) =>
      `the reply from ${host} broke off (${cause}). Check the network and try again.`,
    wrongKey: (host: string, cause: string) =>
      `${host} did not accept the API key (${cause}). Enter a valid one by editing the config, or with "chatmd login".`,
    noKey: (host: string, cause: string) =>
      `${host} needs an API key (${cause}). Enter one by editing the config, or with "chatmd login".`,
    noCredit: (host: string, cause: string) =>
      `the account at ${host} is out of credit or over its limit (${cause}). Top it up, or choose another config.`,
    overflow: (cause: string) =>
      `the chat is too long for the model (${cause}). Shorten it, or choose a model with a larger context window.`,
    requestTooLarge: (host: string, cause: string) =>
      `${host} takes no request of this size (${cause}). Shorten the message or its attachments, or raise the limit of that server or its proxy.`,
    mediaTooLarge: (count: number, cause: string) =>
      `The server takes no request of this size (${cause}), so the model does not see ${count} of the images and PDFs of earlier messages and of tools, the oldest first. Use smaller files, or raise the limit of that server or its proxy.`,
    ownMediaTooLarge: (cause: string) =>
      `the server takes no request of this size (${cause}), and most of it is the images or PDFs of your message. Attach smaller ones, in that message or a new one, or raise the limit of that server or its proxy.`,
    toolsRefused: (cause: string) =>
      `the model takes no tools (${cause}). Set toolProtocol to "auto" or "text", or choose another model.`,
    notFound: (host: string, cause: string) =>
      `${host} has no such model or path (${cause}). Check model_name, base_url and openaiApi; "chatmd models" lists the models.`,
    noModelList: (cause: string) =>
      `the address has no list of models (${cause}). Check base_url. If it is right, put the model's name in model_name.`,
    busy: (host: string, cause: string) => `${host} is busy or failing (${cause}). Try again later.`,
    refused: (host: string, cause: string) =>
      `${host} refused the request (${cause}). Check the config's model and settings.`,
    untrusted: (cause: string) =>
      `the server's certificate is not trusted (${cause}). If your company signs its own, set NODE_EXTRA_CA_CERTS to the file of its root certificate.`,
    wrongScheme: (cause: string) =>
      `the server speaks another protocol (${cause}). Check the port, and http:// against https://.`,
    redirected: (target: string) =>
      `the server redirects to ${target}, and the key was not sent there. If you trust that address, put it in base_url.`,
    notAnApi: (type: string) =>
      `the address did not answer as a model API does (it sent ${type || "no content type"}). Check base_url, type and openaiApi.`,
    itSaid: (words: string) => `It said: ${words}`,
    speaksChat:
      'the server answered in the Chat Completions protocol. Set type to "openai" and openaiApi to "chat".',
    oddEvent: (cause: string) =>
      `the server sent an event that its protocol does not allow (${cause}). Check type and openaiApi, or update the server.`,
    tooLarge: (megabytes: number) =>
      `the server sent more than ${megabytes} MB, which no reply needs. Check base_url, and the server's log.`,
    tooManyCalls: (limit: number) =>
      `the model made more than ${limit} calls in one reply, so none was run. Try again, or choose another model.`,
    askedToWait: (minutes: number) => `It asks for a wait of ${minutes} minutes.`,
    imagesDropped: (model: string) => `${model} takes no images, so it is only told that one was there.`,
    pdfsDropped: (model: string) => `${model} takes no PDFs, so it is only told that one was there.`,
    badHeader: (cause: string) =>
      `the key or a header holds a character that HTTP does not allow (${cause}). Enter it again.`,
    proxyLogin:
      "the proxy wants a valid login (HTTP 407). Set HTTPS_PROXY to http://user:password@host:port.",
    throughProxy: (cause: string, host: string) => `${cause}, through the proxy ${host}`,
    connectionRefused: "connection refused",
    unknownHost: "unknown host",
    silent: (seconds: number) => `nothing came for ${seconds} seconds`,
    endedEarly: "the stream ended early",
    garbled: "the stream was damaged",
    effortDropped: (model: string, effort: string) =>
      `${model} does not take reasoningEffort "${effort}", so it is left out.`,
    alwaysThinks: (model: string) => `${model} does not let its thinking be turned off.`,
    toolsWithoutEffort: (model: string) =>
      `Over Chat Completions, ${model} takes tools only with its reasoning off. Set openaiApi to "responses" to have both.`,
    promptCut: (tokens: number) =>
      `Ollama seems to have read only ${tokens} tokens of this chat, and dropped the rest. Raise its context length (OLLAMA_CONTEXT_LENGTH).`,
  },
  {
    inConfig: (name, problem) => `配置“${name}”：${problem}`,
    unreachable: (host, cause) =>
      `无法连接 ${host}（${cause}）。请检查 base_url 和网络，并确认服务器正在运行。`,
    broken: (host, cause) => `来自 ${host} 的回复中断了（${cause}）。请检查网络后重试。`,
    wrongKey: (host, cause) =>
      `${host} 不接受此 API 密钥（${cause}）。请编辑配置或运行“chatmd login”，输入有效的密钥。`,
    noKey: (host, cause) => `${host} 需要 API 密钥（${cause}）。请编辑配置或运行“chatmd login”来输入密钥。`,
    noCredit: (host, cause) => `${host} 的账户余额不足或已超出限额（${cause}）。请充值，或改用其他配置。`,
    overflow: (cause) => `对话超出了模型的长度上限（${cause}）。请缩短对话，或改用上下文窗口更大的模型。`,
    requestTooLarge: (host, cause) =>
      `${host} 不接受这么大的请求（${cause}）。请缩短消息或附件，或调高该服务器或其代理的上限。`,
    mediaTooLarge: (count, cause) =>
      `服务器不接受这么大的请求（${cause}），因此模型看不到早先消息和工具结果中最早的 ${count} 个图片或 PDF。请改用较小的文件，或调高该服务器或其代理的上限。`,
    ownMediaTooLarge: (cause) =>
      `服务器不接受这么大的请求（${cause}），其中大部分是这条消息附带的图片或 PDF。请在这条消息或新消息中改用较小的文件，或调高该服务器或其代理的上限。`,
    toolsRefused: (cause) =>
      `该模型不支持工具（${cause}）。请将 toolProtocol 设为 "auto" 或 "text"，或改用其他模型。`,
    notFound: (host, cause) =>
      `${host} 上没有该模型或路径（${cause}）。请检查 model_name、base_url 和 openaiApi；“chatmd models”可列出模型。`,
    noModelList: (cause) =>
      `该地址没有模型列表（${cause}）。请检查 base_url；如果无误，请在 model_name 中填写模型名称。`,
    busy: (host, cause) => `${host} 繁忙或出现故障（${cause}）。请稍后重试。`,
    refused: (host, cause) => `${host} 拒绝了请求（${cause}）。请检查此配置的模型和设置。`,
    untrusted: (cause) =>
      `服务器证书不受信任（${cause}）。如果公司使用自签证书，请将 NODE_EXTRA_CA_CERTS 设为其根证书文件。`,
    wrongScheme: (cause) =>
      `服务器使用的是另一种协议（${cause}）。请检查端口，以及应使用 http:// 还是 https://。`,
    redirected: (target) =>
      `服务器重定向到 ${target}，密钥未发往该地址。如果信任该地址，请将其填入 base_url。`,
    notAnApi: (type) =>
      `该地址的响应不像模型 API（内容类型：${type || "无"}）。请检查 base_url、type 和 openaiApi。`,
    itSaid: (words) => `响应内容：${words}`,
    speaksChat: '服务器以 Chat Completions 协议应答。请将 type 设为 "openai"，并将 openaiApi 设为 "chat"。',
    oddEvent: (cause) => `服务器发送了不符合协议的事件（${cause}）。请检查 type 和 openaiApi，或升级服务器。`,
    tooLarge: (megabytes) =>
      `服务器发送的数据超过 ${megabytes} MB，正常的回复不会这么大。请检查 base_url 和服务器日志。`,
    tooManyCalls: (limit) =>
      `模型在一次回复中发起了 ${limit} 次以上的调用，因此均未执行。请重试，或改用其他模型。`,
    askedToWait: (minutes) => `对方要求等待 ${minutes} 分钟。`,
    imagesDropped: (model) => `${model} 不接受图片，因此只会告知它此处有一张图片。`,
    pdfsDropped: (model) => `${model} 不接受 PDF，因此只会告知它此处有一个 PDF。`,
    badHeader: (cause) => `密钥或请求头含有 HTTP 不允许的字符（${cause}）。请重新输入。`,
    proxyLogin: "代理需要有效的登录信息（HTTP 407）。请将 HTTPS_PROXY 设为 http://user:password@host:port。",
    throughProxy: (cause, host) => `${cause}，经由代理 ${host}`,
    connectionRefused: "连接被拒绝",
    unknownHost: "无法解析主机名",
    silent: (seconds) => `${seconds} 秒内没有收到任何数据`,
    endedEarly: "数据流提前结束",
    garbled: "数据流已损坏",
    effortDropped: (model, effort) => `${model} 不支持 reasoningEffort "${effort}"，已省略该参数。`,
    alwaysThinks: (model) => `${model} 不允许关闭思考。`,
    toolsWithoutEffort: (model) =>
      `通过 Chat Completions 调用时，${model} 只有关闭推理才能使用工具。将 openaiApi 设为 "responses" 即可两者兼得。`,
    promptCut: (tokens) =>
      `Ollama 似乎只读取了本对话的 ${tokens} 个 token，其余已被丢弃。请调大其上下文长度（OLLAMA_CONTEXT_LENGTH）。`,
  },
);
