import { translated } from "../common/language.ts";

export const strings = translated(
  {
    missingFile: (target: string, path: string) =>
      `The linked file ${target} does not exist (looked for ${path}). Fix or remove the link.`,
    attachmentTooLarge: (target: string, limit: number) =>
      `${target} is larger than ${limit} MB, the limit for an attachment.`,
    unsupportedAttachment: (target: string) =>
      `${target} is not text, a PNG, JPEG, GIF or WebP image, or a PDF. Convert it or remove the link.`,
    unreadableAttachment: (target: string, cause: string) => `Cannot read ${target}: ${cause}.`,
    nothingSent: (problem: string) => `${problem} Nothing was sent.`,
    sentWithout: (problem: string) => `An earlier turn is sent without its file: ${problem}`,
    withheld: (target: string, reason: string) => `${target} is not sent. ${reason}`,
    attach: (path: string) => `Send ${path} to the model`,
    nobodyToAsk: "There is nobody here to approve that.",
    cutAtLimit: (limit: number) =>
      `The reply reached the limit of ${limit} tokens. Resume the chat to go on, or raise maxTokens.`,
    refused: "The model declined to go on with this reply.",
    emptyReply: "The model sent an empty reply.",
    leakedCall: (protocol: string) =>
      `The reply ends in a tool call that came as plain text, so it did not run. Turn on tool calling in the model's server, or try "toolProtocol": "${protocol}" in this config.`,
    textProtocol: (model: string) => `${model} does not take native tools, so calls are written as text.`,
    rescued: (path: string) => `Some generated text has no place in the chat any more. It is kept in ${path}`,
    notRescued: (text: string) => `This generated text could not be saved anywhere. Copy it now:\n${text}`,
    restored: "Text that the last run could not save has been put back.",
    stepLimit: (limit: number) =>
      `Paused at the limit of ${limit} ${limit === 1 ? "step" : "steps"}. Resume to go on.`,
    tokenLimit: (used: number, limit: number) =>
      `Paused: this run has used ${used} tokens, and its limit is ${limit}. Resume to go on.`,
    costLimit: (used: number, limit: number) =>
      `Paused: this run has cost $${used}, and its limit is $${limit}. Resume to go on.`,
    repeatsFailure: (tool: string, times: number) =>
      `Paused: the same call of ${tool} has failed ${times} times. Tell the model what to do, or resume.`,
    trimming: "The context is nearly full, so old tool output is left out.",
    summarising: (percent: number) => `Summarising earlier turns (${percent}%)`,
    messageTooLarge: (quote: string) =>
      `The message "${quote}", with its attachments, is too large by itself. Shorten it or remove a link in the chat: a new message does not replace it.`,
    partlySummarised: "The run has reached its limit, so only the oldest turns are summarised so far.",
    declinedSummary:
      "The model declined to write a summary, so the chat was not compacted. Try again, or choose another model.",
    cutSummary:
      "The model reached its token limit before it had written a summary, so the chat was not compacted. Try again, or choose another model.",
    emptySummary:
      "The model sent an empty summary, so the chat was not compacted. Try again, or choose another model.",
  },
  {
    missingFile: (target, path) => `链接的文件 ${target} 不存在（查找位置：${path}）。请修正或删除链接。`,
    attachmentTooLarge: (target, limit) => `${target} 超过了附件 ${limit} MB 的上限。`,
    unsupportedAttachment: (target) =>
      `${target} 不是文本、PDF 或 PNG、JPEG、GIF、WebP 图片。请转换格式或删除链接。`,
    unreadableAttachment: (target, cause) => `无法读取 ${target}：${cause}。`,
    nothingSent: (problem) => `${problem}尚未发送任何内容。`,
    sentWithout: (problem) => `早先一轮的附件未能随请求发送：${problem}`,
    withheld: (target, reason) => `未发送 ${target}。${reason}`,
    attach: (path) => `把 ${path} 发送给模型`,
    nobodyToAsk: "当前无人可以批准此操作。",
    cutAtLimit: (limit) => `回复达到了 ${limit} 个 token 的上限。可以继续此对话，或调高 maxTokens。`,
    refused: "模型拒绝继续这条回复。",
    emptyReply: "模型返回了空回复。",
    leakedCall: (protocol) =>
      `回复末尾的工具调用是以纯文本返回的，因此没有执行。请在模型服务端开启工具调用，或在此配置中尝试 "toolProtocol": "${protocol}"。`,
    textProtocol: (model) => `${model} 不支持原生工具调用，已改用文本协议。`,
    rescued: (path) => `部分生成的文本已无法放回对话，现保存在 ${path}`,
    notRescued: (text) => `以下生成的文本无法保存到任何位置，请立即复制：\n${text}`,
    restored: "上次运行未能保存的文本已恢复。",
    stepLimit: (limit) => `已暂停：达到了 ${limit} 步的上限。可以继续运行。`,
    tokenLimit: (used, limit) => `已暂停：本次运行已用 ${used} 个 token，上限为 ${limit}。可以继续运行。`,
    costLimit: (used, limit) => `已暂停：本次运行已花费 $${used}，上限为 $${limit}。可以继续运行。`,
    repeatsFailure: (tool, times) =>
      `已暂停：同一个 ${tool} 调用已失败 ${times} 次。请告诉模型该怎么做，或继续运行。`,
    trimming: "上下文将满，已略去较早的工具输出。",
    summarising: (percent) => `正在总结较早的对话（${percent}%）`,
    messageTooLarge: (quote) =>
      `消息“${quote}”连同附件本身就已过大。请在对话中缩短它或删除链接；发送新消息不会取代它。`,
    partlySummarised: "本次运行已达到上限，目前只总结了最早的几轮。",
    declinedSummary: "模型拒绝撰写摘要，对话未被压缩。请重试，或换一个模型。",
    cutSummary: "模型在写完摘要之前就达到了 token 上限，对话未被压缩。请重试，或换一个模型。",
    emptySummary: "模型返回的摘要为空，对话未被压缩。请重试，或换一个模型。",
  },
);
