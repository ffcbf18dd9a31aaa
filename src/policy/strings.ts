import { translated } from "../common/language.ts";

const MOST_LISTED = 8;
const LONGEST_SUBJECT = 120;

/** A path, command or tool as a reason shows it: on one short line. */
export function inlineCode(subject: string): string {
  const line = subject.slice(0, LONGEST_SUBJECT).replace(/[\s\p{C}]+/gu, " ");
  return `\`${line}${subject.length > LONGEST_SUBJECT ? "…" : ""}\``;
}

/** A glob may bring hundreds of items. */
export function listed(items: readonly string[], separator: string): string {
  const rest = items.length > MOST_LISTED ? [`… (+${items.length - MOST_LISTED})`] : [];
  return [...items.slice(0, MOST_LISTED), ...rest].join(separator);
}

export const rowLabels = translated(
  {
    read: "Read in the workspace; read-only MCP tool",
    write: "Write in the workspace",
    "read-only": "Read-only command",
    normal: "Normal command",
    tool: "Other MCP tool; another extension's tool",
    network: "Network for a command",
    attach: "Attachment outside the workspace",
    protected: "Write to a protected path",
    "leave-sandbox": "Leaving the sandbox",
    unresolved: "Command that cannot be parsed or resolved",
    dangerous: "Dangerous command",
    sensitive: "Sensitive file",
    outside: "A tool's path outside the workspace",
  },
  {
    read: "读取工作区内容；只读 MCP 工具",
    write: "写入工作区",
    "read-only": "只读命令",
    normal: "普通命令",
    tool: "其他 MCP 工具；其他扩展的工具",
    network: "命令联网",
    attach: "工作区之外的附件",
    protected: "写入受保护的路径",
    "leave-sandbox": "离开沙箱",
    unresolved: "无法解析或确定的命令",
    dangerous: "危险命令",
    sensitive: "敏感文件",
    outside: "工具访问工作区之外的路径",
  },
);

export const cellLabels = translated(
  {
    allow: "allow",
    ask: "ask",
    deny: "deny",
    sandbox: "allow in the sandbox, else ask",
    "each-time": "ask each time",
  },
  { allow: "允许", ask: "询问", deny: "拒绝", sandbox: "沙箱内允许，否则询问", "each-time": "每次询问" },
);

/** What is said of a subject: one for each row, then the finer reasons. */
export const findingTexts = translated(
  {
    read: "is only read",
    write: "is written in the workspace",
    "read-only": "is a read-only command",
    normal: "is a normal command",
    tool: "is a tool that may change things",
    network: "needs the network",
    attach: "is an attachment from outside the workspace",
    protected: "is a protected path, which runs code or grants rights later",
    "leave-sandbox": "needs to leave the sandbox",
    unresolved: "runs something that is not known until it runs",
    dangerous: "is a dangerous command",
    sensitive: "is a sensitive file",
    outside: "lies outside the workspace",
    subTask: "starts a sub-task with the same permissions",
    readOnlyTool: "is a read-only tool",
    unparsed: "cannot be parsed",
    tooLarge: "is too long or too involved to check",
    unreachable: "is a path that cannot be resolved",
    scans: "could read a sensitive file without naming it",
    gitProtected: "is a protected path that git or its hooks would change",
    gitTracking:
      "is a protected path, where git would note the new branch's upstream unless given --no-track",
    gitOutside: "holds files outside the workspace that git or its hooks would change",
    privilege: "runs with more rights than you gave it",
    deletion: "destroys files or history",
    disk: "writes to a disk directly",
    publishing: "pushes, publishes or changes something remote",
    remote: "talks to another machine",
    downloadRun: "runs a download",
    system: "changes or stops the system",
  },
  {
    read: "只会被读取",
    write: "是工作区内的写入",
    "read-only": "是只读命令",
    normal: "是普通命令",
    tool: "是可能做出更改的工具",
    network: "需要联网",
    attach: "是工作区之外的附件",
    protected: "是受保护的路径，日后会执行代码或授予权限",
    "leave-sandbox": "需要离开沙箱",
    unresolved: "要执行的内容在运行前无法确定",
    dangerous: "是危险命令",
    sensitive: "是敏感文件",
    outside: "位于工作区之外",
    subTask: "会以相同的权限启动子任务",
    readOnlyTool: "是只读工具",
    unparsed: "无法解析",
    tooLarge: "过长或过于复杂，无法检查",
    unreachable: "是无法解析的路径",
    scans: "可能读到未点名的敏感文件",
    gitProtected: "是受保护的路径，git 或其钩子会更改它",
    gitTracking: "是受保护的路径，除非加上 --no-track，git 会在其中记录新分支的上游",
    gitOutside: "中有工作区之外的文件会被 git 或其钩子更改",
    privilege: "会提升权限",
    deletion: "会销毁文件或历史",
    disk: "会直接写入磁盘",
    publishing: "会推送、发布或更改远端内容",
    remote: "会连接其他机器",
    downloadRun: "会执行下载的内容",
    system: "会更改或停止系统",
  },
);

export const reasons = translated(
  {
    allow: (finding: string, preset: string) => `${finding}, which the ${preset} preset allows.`,
    ask: (finding: string, preset: string) => `${finding}, so the ${preset} preset asks first.`,
    deny: (finding: string, preset: string) => `${finding}, so the ${preset} preset refuses it.`,
    noSandbox: (finding: string, preset: string) =>
      `${finding} and no sandbox confines it, so the ${preset} preset asks first.`,
    rule: (subject: string, rule: string) => `${subject} matches your rule "${rule}".`,
    doubt: (subject: string, rule: string) =>
      `${subject} cannot be checked against your rule "${rule}" before it runs.`,
    granted: (label: string) => `You allowed this earlier in this workspace: ${label}.`,
    linked: (subject: string) => `You attached ${subject} yourself.`,
    untrusted: () => "This workspace is not trusted, so writes and commands are off until you trust it.",
  },
  {
    allow: (finding, preset) => `${finding}，${preset} 预设允许此操作。`,
    ask: (finding, preset) => `${finding}，因此 ${preset} 预设会先询问。`,
    deny: (finding, preset) => `${finding}，因此 ${preset} 预设拒绝此操作。`,
    noSandbox: (finding, preset) => `${finding}，且没有沙箱约束，因此 ${preset} 预设会先询问。`,
    rule: (subject, rule) => `${subject} 符合你的规则“${rule}”。`,
    doubt: (subject, rule) => `${subject} 在运行前无法对照你的规则“${rule}”检查。`,
    granted: (label) => `你之前已在此工作区允许：${label}。`,
    linked: (subject) => `${subject} 是你自己附加的。`,
    untrusted: () => "此工作区不受信任，在你信任它之前，写入和命令均已停用。",
  },
);

/** What an allowed command gets beyond the sandbox's own bounds. */
export const clearanceTexts = translated(
  {
    unconfined: () => "The whole line runs outside the sandbox, with all your rights.",
    changedInstall: (paths: string) =>
      `The agent has changed what the install runs or where it connects, in ${paths}.`,
    network: () => "It gets the network.",
    staged: () => "Only the commands in it that need the network get it.",
    write: (paths: string) => `It may write to ${paths}.`,
    protected: (paths: string) => `It may change the protected ${paths}.`,
    sensitive: (paths: string) => `It may open the sensitive ${paths}.`,
  },
  {
    unconfined: () => "整条命令会在沙箱外以你的全部权限运行。",
    changedInstall: (paths) => `智能体在 ${paths} 中更改了安装时运行的内容或连接的地址。`,
    network: () => "它可以联网。",
    staged: () => "其中只有需要网络的命令可以联网。",
    write: (paths) => `它可以写入 ${paths}。`,
    protected: (paths) => `它可以更改受保护的 ${paths}。`,
    sensitive: (paths) => `它可以打开敏感文件 ${paths}。`,
  },
);

export const grantLabels = translated(
  {
    read: () => "Reading files",
    write: () => "Writing files",
    "read-only": () => "All read-only commands",
    normal: () => "All normal commands",
    program: (start: string) => `Normal commands that start with ${start}`,
    exact: (command: string) => `Running ${command}`,
    network: (command: string) =>
      `The network for ${command}, even after the agent changes the code that it runs`,
    changedInstall: (paths: string) =>
      `The network for installs, with the agent's present changes to ${paths}`,
    "leave-sandbox": (command: string) => `Leaving the sandbox for ${command}`,
    tool: (name: string) => `The tool ${name}`,
    attach: (path: string) => `Attaching ${path}`,
    protected: (path: string) => `Writing to ${path}`,
    protectedFor: (command: string) => `The protected paths of ${command}`,
    readOutside: (path: string) => `Commands that read ${path}`,
    useOutside: (path: string) => `Commands that may change ${path}`,
  },
  {
    read: () => "读取文件",
    write: () => "写入文件",
    "read-only": () => "所有只读命令",
    normal: () => "所有普通命令",
    program: (start) => `以 ${start} 开头的普通命令`,
    exact: (command) => `运行 ${command}`,
    network: (command) => `${command} 联网，即使智能体之后更改了它运行的代码`,
    changedInstall: (paths) => `安装时联网，仅限智能体目前对 ${paths} 所做的更改`,
    "leave-sandbox": (command) => `在沙箱外运行 ${command}`,
    tool: (name) => `工具 ${name}`,
    attach: (path) => `附加 ${path}`,
    protected: (path) => `写入 ${path}`,
    protectedFor: (command) => `${command} 写入受保护的路径`,
    readOutside: (path) => `读取 ${path} 的命令`,
    useOutside: (path) => `可能更改 ${path} 的命令`,
  },
);

export const ruleProblems = translated(
  {
    kind: (rule: string) =>
      `The rule "${rule}" must start with run:, read:, write: or mcp:, as in "run:git commit" or "write:docs/**".`,
    empty: (rule: string) => `The rule "${rule}" names nothing after the colon. Write * to mean everything.`,
    run: (rule: string) =>
      `The rule "${rule}" must be the first words of one command, with no quotes or shell operators, as in "run:git commit". Give each command a rule of its own.`,
    glob: (rule: string) =>
      `The rule "${rule}" must be a glob such as src/**, ~/notes/*.md or an absolute path, with / between folders and no leading ! or "..".`,
    mcp: (rule: string) =>
      `The rule "${rule}" must name a server and a tool: mcp:server.tool or mcp:server.*.`,
  },
  {
    kind: (rule) =>
      `规则“${rule}”必须以 run:、read:、write: 或 mcp: 开头，例如“run:git commit”或“write:docs/**”。`,
    empty: (rule) => `规则“${rule}”的冒号后没有内容。要表示全部，请写 *。`,
    run: (rule) =>
      `规则“${rule}”必须是单条命令开头的几个词，不能含引号或 shell 运算符，例如“run:git commit”。请为每条命令各写一条规则。`,
    glob: (rule) =>
      `规则“${rule}”必须是 src/**、~/notes/*.md 或绝对路径这样的通配模式，用 / 分隔文件夹，不能以 ! 开头，也不能含“..”。`,
    mcp: (rule) => `规则“${rule}”必须写明服务器和工具：mcp:server.tool 或 mcp:server.*。`,
  },
);
