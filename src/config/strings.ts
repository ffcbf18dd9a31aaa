import { translated } from "../common/language.ts";

export const strings = translated(
  {
    chatLine: (line: number) => `Line ${line} of the chat`,
    fileLine: (file: string, line: number) => `${file}, line ${line}`,
    configIn: (name: string, source: string) => `Config "${name}" in ${source}`,
    serverIn: (name: string, source: string) => `MCP server "${name}" in ${source}`,
    wrongSpelling: (key: string, right: string) => `${key} is not a setting. Write ${right}.`,
    notInChat: (key: string) =>
      `${key} cannot be set in a chat. Delete the line, and name a config with selectedConfig="NAME" or a model with model="NAME".`,
    unknownKey: (key: string) => `${key} is not a setting. Check its spelling.`,
    nested: 'settings are not nested under "chatmd". Write dotted keys, such as "chatmd.preset".',
    missing: (key: string) => `${key} is missing. Add it.`,
    notOneOf: (key: string, value: string, choices: string) => `${key} is ${value}. Use one of: ${choices}.`,
    notNumber: (key: string, value: string) => `${key} is ${value}. Write a plain number, such as 8000.`,
    tooSmall: (key: string, value: string, least: string) => `${key} is ${value}. Use ${least} or more.`,
    notList: (key: string) => `${key} must be a list, such as ["a", "b"].`,
    notText: (key: string) => `${key} must be text in double quotes.`,
    notObject: (key: string) => `${key} must be an object, in { }.`,
    notJson: (fault: string) =>
      `this is not valid JSON (${fault}). Check the quotes, commas and brackets there.`,
    tooDeep: "the brackets are nested too deeply.",
    setTwice: (key: string) => `${key} is set a second time. Merge the two.`,
    badAddress: "the address is not a web address. Write it like https://example.com/v1.",
    variableInAddress: `the address holds a variable that is not filled in. Write the address out; only an MCP server's url may hold \${env:NAME}.`,
    listeningAddress: (host: string) =>
      `${host} is where a server listens, not an address to connect to. Write localhost in its place.`,
    bareVariable: (key: string, name: string) =>
      `${key} would be sent as it is written. To use the variable, write \${env:${name}}.`,
    passwordInAddress: "the address holds a user name or password. Send it in headers instead.",
    plainHttp: (host: string) =>
      `plain HTTP to ${host} would expose your key and code. Use https://, or forward the port to localhost (ssh -L PORT:localhost:PORT ${host}).`,
    unsupportedType: (type: string, instead: string) =>
      `the type "${type}" drives another program and is not supported. Set type to "${instead}" and give it an API key, or select another config.`,
    unsetVariable: (name: string) =>
      `the environment variable ${name} is not set. Set it and restart, or change the setting.`,
    unsupportedInput: (what: string) => `${what} is not supported. Use \${env:NAME} instead.`,
    noWorkspace: `\${workspaceFolder} needs an open folder. Open one, or write the path out.`,
    badHeader: (name: string) =>
      `${name} holds a line break or another character that cannot be sent. Paste it again.`,
    noCommandOrUrl: "a server needs a command or a url. Add one.",
    unknownConfig: (name: string, known: string) =>
      `There is no config named "${name}". Name one of these in selectedConfig or --profile: ${known}.`,
    unknownConfigAndNoOther: (name: string) =>
      `There is no config named "${name}", nor any other. Add it (Add API Config in VS Code, or chatmd login), or remove selectedConfig.`,
  },
  {
    chatLine: (line) => `对话第 ${line} 行`,
    fileLine: (file, line) => `${file} 第 ${line} 行`,
    configIn: (name, source) => `${source} 中的配置“${name}”`,
    serverIn: (name, source) => `${source} 中的 MCP 服务器“${name}”`,
    wrongSpelling: (key, right) => `没有 ${key} 这项设置，请写成 ${right}。`,
    notInChat: (key) =>
      `不能在对话中设置 ${key}。请删除该行，改用 selectedConfig="名称" 指定配置，或用 model="名称" 指定模型。`,
    unknownKey: (key) => `没有 ${key} 这项设置，请检查拼写。`,
    nested: '设置不能嵌套在 "chatmd" 之下，请使用带点的键名，例如 "chatmd.preset"。',
    missing: (key) => `缺少 ${key}，请补上。`,
    notOneOf: (key, value, choices) => `${key} 的值是 ${value}，请改用以下之一：${choices}。`,
    notNumber: (key, value) => `${key} 的值是 ${value}，请填写纯数字，例如 8000。`,
    tooSmall: (key, value, least) => `${key} 的值是 ${value}，不能小于 ${least}。`,
    notList: (key) => `${key} 必须是列表，例如 ["a", "b"]。`,
    notText: (key) => `${key} 必须是双引号括起的文本。`,
    notObject: (key) => `${key} 必须是用 { } 括起的对象。`,
    notJson: (fault) => `不是有效的 JSON（${fault}），请检查该处的引号、逗号和括号。`,
    tooDeep: "括号嵌套过深。",
    setTwice: (key) => `${key} 重复出现，请将两处合并。`,
    badAddress: "地址不是有效的网址，请写成 https://example.com/v1 的形式。",
    variableInAddress: `地址中含有不会被替换的变量。请写出完整地址；只有 MCP 服务器的 url 可以使用 \${env:NAME}。`,
    listeningAddress: (host) => `${host} 是服务器的监听地址，不能用来连接，请改为 localhost。`,
    bareVariable: (key, name) => `${key} 会被原样发送。若要使用环境变量，请写成 \${env:${name}}。`,
    passwordInAddress: "地址中含有用户名或密码，请改用 headers 发送。",
    plainHttp: (host) =>
      `通过明文 HTTP 连接 ${host} 会暴露密钥和代码。请改用 https://，或把端口转发到 localhost（ssh -L 端口:localhost:端口 ${host}）。`,
    unsupportedType: (type, instead) =>
      `类型 "${type}" 需要调用其他程序，不受支持。请将 type 改为 "${instead}" 并提供 API 密钥，或选择其他配置。`,
    unsetVariable: (name) => `环境变量 ${name} 未设置。请设置后重新启动，或修改该设置。`,
    unsupportedInput: (what) => `不支持 ${what}，请改用 \${env:NAME}。`,
    noWorkspace: `\${workspaceFolder} 需要已打开的文件夹。请打开文件夹，或写出完整路径。`,
    badHeader: (name) => `${name} 含有换行符或其他无法发送的字符，请重新粘贴。`,
    noCommandOrUrl: "服务器需要 command 或 url，请补上其中之一。",
    unknownConfig: (name, known) =>
      `没有名为“${name}”的配置。请在 selectedConfig 或 --profile 中使用以下之一：${known}。`,
    unknownConfigAndNoOther: (name) =>
      `没有名为“${name}”的配置，也没有其他配置。请添加（VS Code 中的“添加 API 配置”，或 chatmd login），或删除 selectedConfig。`,
  },
);
