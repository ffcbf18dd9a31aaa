import { translated } from "../../common/language.ts";

export const strings = translated(
  {
    waitingFor: (server: string) => `Starting MCP server "${server}"…`,
    waitingForSignIn: (server: string) => `Signing in to MCP server "${server}"…`,
    slow: (server: string) =>
      `MCP server "${server}" is still starting. Its tools will join once it is ready. To wait for it, run "Refresh MCP Tools" or "chatmd mcp".`,
    unavailable: (server: string, why: string) => `MCP server "${server}" is not available. ${why}`,
    unknownServer: (server: string) => `There is no MCP server named "${server}".`,

    noCommand: (command: string) =>
      `The command "${command}" was not found. ${command.includes(" ") ? 'If it holds arguments, move them to "args".' : "Install it, or give its full path."}`,
    noFolder: (folder: string) => `The folder ${folder} does not exist. Correct the server's "cwd".`,
    exited: (how: string) => `The server exited (${how}).`,
    stopped: "The server was stopped.",
    noAnswer: (seconds: number) => `The server gave no answer in ${seconds} seconds.`,
    messageTooLong: (megabytes: number) => `The server sent a message of more than ${megabytes} MB.`,
    unreadableAnswer: "The server answered, but its answer could not be read.",
    connectionLost: "The connection was lost.",
    unreachable: (host: string, why: string) =>
      `The connection to ${host} failed (${why}). Check the address, and that the server is running.`,
    httpError: (status: number, body: string) =>
      `The server answered HTTP ${status}.${status === 404 ? " Check its address." : ""} ${body}`,
    accessDenied: (status: number) =>
      `The server denied access (HTTP ${status}). Check the key in its "headers", or your account's rights.`,

    signInNeeded:
      'It needs a sign-in. Run "Refresh MCP Tools" in VS Code, or `chatmd mcp` in a terminal, or put a key in its "headers".',
    signIn: (server: string) => `Sign in to MCP server "${server}"?`,
    signInDetail: (host: string, scope: string) =>
      `Your browser will open the sign-in page for ${host}.${scope && ` Access asked for: ${scope}`}`,
    signInUnfinished: "The sign-in was refused, or not finished.",
    clientId: (issuer: string, redirect: string) =>
      `Register an application at ${issuer} with the redirect address ${redirect}, and enter its client ID`,
    portTaken: (port: number) =>
      `The sign-in needs port ${port}, its "callbackPort". Close the program that is using it.`,
    otherIssuer: (issuer: string, earlier: string) =>
      `It now signs in at ${issuer}, not at ${earlier}, so the client secret was not sent. If that is right, give it a "clientSecret" from there.`,
    badPrivateKey: 'Its "privateKey" must be an RSA or P-256 key in PEM form, with no passphrase.',
    clientSecret: "Its client secret, if it has one",
    backToChat: "You can close this tab and go back to ChatMD Agent.",

    answerServer: (server: string) => `MCP server "${server}" has a question. Answer it?`,
    openPage: (server: string, host: string) =>
      `MCP server "${server}" asks you to open a page at ${host}. Open it?`,
    optional: (question: string) => `${question} (optional)`,
    mustBe: (what: string) => `(expected: ${what})`,
    yes: "Yes",
    no: "No",
    leaveEmpty: "Leave empty",
    done: "Done",

    noServers: "No MCP servers are set up. Add one under chatmd.mcpServers, or with chatmd mcp add.",
    idle: "not running",
    starting: "starting",
    running: "running",
    failed: "failed",
    "signed-out": "needs a sign-in",
    toolsTitle: (count: number) => `Tools (${count}):`,
    readOnlyTool: (tool: string) => `${tool} (read-only)`,
    lastErrorTitle: "Last error:",
    stderrTitle: "Stderr:",
  },
  {
    waitingFor: (server) => `正在启动 MCP 服务器“${server}”…`,
    waitingForSignIn: (server) => `正在登录 MCP 服务器“${server}”…`,
    slow: (server) =>
      `MCP 服务器“${server}”仍在启动，就绪后其工具会自动加入。如需等待，请运行“刷新 MCP 工具”或“chatmd mcp”。`,
    unavailable: (server, why) => `MCP 服务器“${server}”不可用。${why}`,
    unknownServer: (server) => `没有名为“${server}”的 MCP 服务器。`,

    noCommand: (command) =>
      `找不到命令“${command}”。${command.includes(" ") ? "如果其中含有参数，请把参数移到“args”中。" : "请安装它，或填写完整路径。"}`,
    noFolder: (folder) => `文件夹 ${folder} 不存在。请修改该服务器的“cwd”。`,
    exited: (how) => `服务器已退出（${how}）。`,
    stopped: "服务器已被停止。",
    noAnswer: (seconds) => `服务器在 ${seconds} 秒内没有响应。`,
    messageTooLong: (megabytes) => `服务器发送的消息超过 ${megabytes} MB。`,
    unreadableAnswer: "服务器已应答，但无法解析其内容。",
    connectionLost: "连接已断开。",
    unreachable: (host, why) => `连接 ${host} 失败（${why}）。请检查地址，并确认服务器正在运行。`,
    httpError: (status, body) =>
      `服务器返回 HTTP ${status}。${status === 404 ? "请检查其地址。" : ""}${body}`,
    accessDenied: (status) => `服务器拒绝访问（HTTP ${status}）。请检查其“headers”中的密钥或账号权限。`,

    signInNeeded:
      "需要登录。请在 VS Code 中运行“刷新 MCP 工具”，或在终端中运行 `chatmd mcp`，也可以在其“headers”中填写密钥。",
    signIn: (server) => `登录 MCP 服务器“${server}”？`,
    signInDetail: (host, scope) => `将在浏览器中打开 ${host} 的登录页面。${scope && `申请的权限：${scope}`}`,
    signInUnfinished: "登录被拒绝或未完成。",
    clientId: (issuer, redirect) => `请在 ${issuer} 注册应用（回调地址为 ${redirect}），并输入其客户端 ID`,
    portTaken: (port) => `登录需要使用端口 ${port}（即“callbackPort”）。请关闭占用该端口的程序。`,
    otherIssuer: (issuer, earlier) =>
      `其登录地址已从 ${earlier} 变为 ${issuer}，因此未发送客户端密钥。如果确实如此，请改用新地址签发的“clientSecret”。`,
    badPrivateKey: "其“privateKey”必须是 PEM 格式、未设口令的 RSA 或 P-256 私钥。",
    clientSecret: "客户端密钥（如有）",
    backToChat: "可以关闭此标签页并返回 ChatMD Agent。",

    answerServer: (server) => `MCP 服务器“${server}”有问题要问你。是否回答？`,
    openPage: (server, host) => `MCP 服务器“${server}”请你打开 ${host} 上的页面。是否打开？`,
    optional: (question) => `${question}（可选）`,
    mustBe: (what) => `（应为：${what}）`,
    yes: "是",
    no: "否",
    leaveEmpty: "留空",
    done: "完成",

    noServers: "尚未配置 MCP 服务器。可在 chatmd.mcpServers 中添加，或运行 chatmd mcp add。",
    idle: "未运行",
    starting: "正在启动",
    running: "运行中",
    failed: "启动失败",
    "signed-out": "需要登录",
    toolsTitle: (count) => `工具（${count} 个）：`,
    readOnlyTool: (tool) => `${tool}（只读）`,
    lastErrorTitle: "最近的错误：",
    stderrTitle: "标准错误输出：",
  },
);
