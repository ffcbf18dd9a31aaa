import { translated } from "../../common/language.ts";

export const helpStrings = translated(
  {
    about: "chatmd: a coding agent whose conversations are plain .chat.md files",
    usage: (line: string) => `Usage: ${line}`,
    anyOptions: "[options]",
    commands: "Commands",
    actions: "Actions",
    options: "Options",
    talkOptions: "Options for talking",
    examples: "Examples",
    repeatable: " (repeatable)",
    closing: `The reply goes to stdout and progress to stderr.
Exit codes: 0 done, 1 failed, 2 wrong usage or settings, 130 cancelled.
"chatmd COMMAND --help" says more, and "chatmd --version" prints the version.`,
    sentences: (parts: readonly string[]) => parts.join(" "),
    noCommand: (text: string, meant: string) =>
      `Did you mean "chatmd ${meant}"? To send this as a message, write "chatmd -- ${text}".`,
    unknownOption: (name: string) => `There is no option ${name}.`,
    meant: (name: string) => `Did you mean --${name}?`,
    afterDashes: "Text that begins with a dash goes after --.",
    needsValue: (name: string, value: string) => `${name} needs a value: ${name} ${value}.`,
    takesNoValue: (name: string) => `${name} takes no value.`,
    stray: (argument: string) => `Unexpected argument "${argument}".`,
    messageGoes: "A message goes after -m, in quotes.",
    see: (command: string) => `See "${command} --help".`,
    conversation: `/attach PATH     Send a file with the next message
/mode MODE       chat, plan or agent
/preset PRESET   ask, review, autopilot or full
/run-plan        Carry out the plan in Agent mode
/resume          Go on with the last reply
/changes         List the changed files; add --diff, or --keep or --undo and perhaps a path
/rewind          Go back to one of your messages, which /resume sends again; --undo reverses it
/config, /model, /thinking   Choose this chat's config, model or thinking depth
/compact [FOCUS] Summarise the chat so far
/handoff         Continue this task in a new chat
/SKILL [TEXT]    Send a message with that skill's instructions
/exit            Leave (or Ctrl+D)

Alt+Enter starts a new line, and Tab completes a command.
What you type during a run joins the task, or waits in the queue if it is a separate one.
/steer TEXT, /later TEXT     Decide that yourself; with a number, for a queued message
/queue, /drop N, /move N TO, /edit N TEXT   List or change what waits`,
  },
  {
    about: "chatmd：把对话保存为纯文本 .chat.md 文件的编程智能体",
    usage: (line) => `用法：${line}`,
    anyOptions: "[选项]",
    commands: "命令",
    actions: "操作",
    options: "选项",
    talkOptions: "对话的选项",
    examples: "示例",
    repeatable: "（可重复）",
    closing: `回复输出到 stdout，进度输出到 stderr。
退出码：0 完成，1 失败，2 用法或设置有误，130 已取消。
“chatmd COMMAND --help”显示详情，“chatmd --version”显示版本。`,
    sentences: (parts) => parts.join(""),
    noCommand: (text, meant) => `是否想写“chatmd ${meant}”？若要把它作为消息发送，请写“chatmd -- ${text}”。`,
    unknownOption: (name) => `没有 ${name} 这个选项。`,
    meant: (name) => `是否想写 --${name}？`,
    afterDashes: "以短横线开头的文本应写在 -- 之后。",
    needsValue: (name, value) => `${name} 需要一个值：${name} ${value}。`,
    takesNoValue: (name) => `${name} 不接受值。`,
    stray: (argument) => `多余的参数“${argument}”。`,
    messageGoes: "消息应加引号写在 -m 之后。",
    see: (command) => `参见“${command} --help”。`,
    conversation: `/attach PATH     随下一条消息发送文件
/mode MODE       chat、plan 或 agent
/preset PRESET   ask、review、autopilot 或 full
/run-plan        在 Agent 模式下执行计划
/resume          接着写最后一条回复
/changes         列出改动的文件；可加 --diff，或加 --keep、--undo 及路径
/rewind          回退到你的某条消息，之后可用 /resume 重新发送；加 --undo 可撤销回退
/config, /model, /thinking   选择此对话的配置、模型或思考深度
/compact [FOCUS] 总结到目前为止的对话
/handoff         在新对话中继续此任务
/SKILL [TEXT]    发送消息，并附上该技能的指令
/exit            退出（或按 Ctrl+D）

Alt+Enter 换行，Tab 补全命令。
运行期间输入的内容会并入当前任务；若是另一件事，则进入队列等待。
/steer TEXT, /later TEXT     由你自己决定；给出编号则作用于队列中的消息
/queue, /drop N, /move N TO, /edit N TEXT   列出或修改队列中的消息`,
  },
);
