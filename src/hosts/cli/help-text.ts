import { translated } from "../../common/language.ts";

const CHAT_OPTIONS = `  --mode MODE         chat (no tools), plan (reads only) or agent (default)
  --preset PRESET     ask, review (default), autopilot or full
  --profile NAME      The named config that answers
  --root DIR          A folder of the workspace; repeatable (default: the current one)`;

const CHAT_OPTIONS_ZH = `  --mode MODE         chat（无工具）、plan（只读）或 agent（默认）
  --preset PRESET     ask、review（默认）、autopilot 或 full
  --profile NAME      用来回答的命名配置
  --root DIR          工作区文件夹，可重复（默认为当前文件夹）`;

export const help = translated(
  {
    overview: `chatmd: a coding agent whose conversations are plain .chat.md files

Usage
  chatmd [TEXT]               Talk in the terminal, in a new chat; -c continues the latest
  chatmd run FILE [-m TEXT]   Run a chat file until the model is done
  chatmd list                 List this workspace's chats, newest first
  chatmd show FILE            Print a chat's blocks
  chatmd request FILE         Print the next request's body, and send nothing
  chatmd compact FILE         Summarise a chat's turns, to free its context
  chatmd handoff FILE         Continue a chat's task in a new chat
  chatmd login [NAME]         Set up a model, or store its key
  chatmd config [ACTION]      List, add, edit, remove or select configs
  chatmd models               List a config's models
  chatmd mcp [ACTION]         Check MCP servers, add one, or read prompts and resources
  chatmd skills               List the skills, and those that are broken
  chatmd explain COMMAND      Tell whether a shell command would run, and why
  chatmd permissions          Show the permission table and remembered approvals
  chatmd demo                 Watch it fix a small bug in a scratch folder

Options for talking and for run
${CHAT_OPTIONS}
  --attach PATH       Send a text file, image or PDF with the message; repeatable
  --json              Print one event a line

The reply goes to stdout and progress to stderr.
Exit codes: 0 done, 1 failed, 2 wrong usage or settings, 130 cancelled.
"chatmd COMMAND --help" says more, and "chatmd --version" prints the version.`,
    run: `Usage: chatmd run FILE [-m TEXT] [options]

Creates FILE if it is missing, adds the message, and takes the steps that the file
asks for until the model is done. With no terminal, a call that needs approval is refused.

  -m, --message TEXT  Add a user turn, taken literally; "-" reads it from stdin
  --attach PATH       Send a text file, image or PDF with it; repeatable
  --template NAME     Start FILE from a template: review, explain, write-tests or your own
  --input KEY=VALUE   Fill in one of its inputs; repeatable. The value "-" is read from stdin
  --resume            Go on with the last reply even if it looks finished
  --run-plan          Switch the chat to Agent mode and carry out its plan
  --max-steps N, --max-tokens N, --max-cost USD
                      Pause, with exit code 1, once the run has used this much
${CHAT_OPTIONS}
  --json              Print one event a line

Examples
  chatmd run fix.chat.md -m "Why does the login test fail?"
  git diff | chatmd run review.chat.md -m - --mode plan`,
    list: `Usage: chatmd list [--json] [--root DIR]

Lists the workspace's *.chat.md files and the chats that were started here, newest first.
--json prints {"chats":[{"path","own","title","changed","running","usage"}]}.`,
    show: `Usage: chatmd show FILE [--json]

Prints a chat's text and calls with every escape undone.
--json prints {"blocks":[{"role","text","calls":[{"name","arguments"}]}]}, one entry per marker.`,
    request: `Usage: chatmd request FILE [options]

Prints the body of the request that FILE would send next. It sends nothing and needs no key.

${CHAT_OPTIONS}`,
    compact: `Usage: chatmd compact FILE [--focus TEXT] [--profile NAME]

Adds a summary block, which the model then sees in place of the turns above it. You can edit
the summary, or delete the block to undo it.`,
    handoff: `Usage: chatmd handoff FILE

Starts a new chat with a summary of FILE, made without a model, and prints its path.
"chatmd -c" then talks in it.`,
    login: `Usage: chatmd login [NAME]

In a terminal: pick a provider, paste the key, pick a model. NAME is a config or a provider.
The key is kept in a file that only you can read. From a script, pipe it in:

  printenv MY_KEY | chatmd login anthropic`,
    config: `Usage: chatmd config [ACTION]

With no action, lists the configs and marks the selected one. Actions ask in the terminal:
  add, edit, remove, select   Manage named configs
  model, exclude, thinking    Choose the model, hide models, or choose the thinking depth
  secure-keys                 Move keys out of the settings file
  workspace                   Decide again about this workspace's settings and servers`,
    models: `Usage: chatmd models [--profile NAME] [--cached] [--json]

Lists the models that a config's endpoint offers. --cached uses the last list and contacts nobody.`,
    mcp: `Usage: chatmd mcp [ACTION] [--json]

  status                           Start each server; show its state, tools and last error (default)
  add                              Add a server
  prompts, resources               List them
  prompt SERVER NAME [KEY=VALUE]   Print a prompt, to pipe into "chatmd run FILE -m -"
  resource SERVER URI              Print a resource`,
    skills: `Usage: chatmd skills [--root DIR] [--json]

Lists each skill's name, source and description, and says why any other was skipped.
--json prints {"skills":[{"name","description","source","path","manual"}],"problems":[{"kind","path","message"}]}.`,
    explain: `Usage: chatmd explain [--preset PRESET] [--root DIR] [--json] COMMAND

Prints a shell command's class, its verdict (allow, ask or deny) and the rule that decides. It runs nothing.

  chatmd explain 'git status && git push'`,
    permissions: `Usage: chatmd permissions [revoke NUMBER|all] [--root DIR]

Shows what each preset allows, whether the sandbox works here, your rules, and the approvals
that you gave for good in this workspace. "revoke" takes approvals back.`,
    demo: `Usage: chatmd demo [--replay]

Has your model fix a failing test in a scratch folder. With no model, or with --replay, recorded
replies are played through the real engine and tools.`,
    conversation: `/attach PATH     Send a file with the next message
/mode MODE       chat, plan or agent
/preset PRESET   ask, review, autopilot or full
/run-plan        Carry out the plan in Agent mode
/resume          Go on with the last reply
/config, /model, /thinking   Choose the config, model or thinking depth
/compact [FOCUS] Summarise the chat so far
/handoff         Continue this task in a new chat
/SKILL [TEXT]    Send a message with that skill's instructions
/exit            Leave (or Ctrl+D)

What you type during a run joins the task, or waits in the queue if it is a separate one.
/steer TEXT, /later TEXT     Decide that yourself; with a number, for a queued message
/queue, /drop N, /move N TO, /edit N TEXT`,
  },
  {
    overview: `chatmd：把对话保存为纯文本 .chat.md 文件的编程智能体

用法
  chatmd [TEXT]               在终端里开始新对话；-c 继续最近的对话
  chatmd run FILE [-m TEXT]   运行对话文件，直到模型完成
  chatmd list                 列出此工作区的对话，最新的在前
  chatmd show FILE            打印对话的各个块
  chatmd request FILE         打印下一次请求的内容，但不发送
  chatmd compact FILE         总结对话，以腾出上下文
  chatmd handoff FILE         在新对话中继续此任务
  chatmd login [NAME]         设置模型，或保存其密钥
  chatmd config [ACTION]      列出、添加、编辑、删除或选择配置
  chatmd models               列出某个配置的模型
  chatmd mcp [ACTION]         检查或添加 MCP 服务器，读取提示词和资源
  chatmd skills               列出技能，以及有问题的技能
  chatmd explain COMMAND      说明一条命令是否会被执行及其原因
  chatmd permissions          显示权限表和已记住的批准
  chatmd demo                 观看它在临时文件夹里修复一个小错误

对话和 run 的选项
${CHAT_OPTIONS_ZH}
  --attach PATH       随消息发送文本文件、图片或 PDF，可重复
  --json              每行打印一个事件

回复输出到 stdout，进度输出到 stderr。
退出码：0 完成，1 失败，2 用法或设置有误，130 已取消。
“chatmd COMMAND --help”显示详情，“chatmd --version”显示版本。`,
    run: `用法：chatmd run FILE [-m TEXT] [选项]

FILE 不存在时先创建它，加入消息，然后按文件内容逐步运行，直到模型完成。
没有终端时，需要批准的调用会被拒绝。

  -m, --message TEXT  加入一轮用户消息，按原样处理；“-”表示从 stdin 读取
  --attach PATH       随消息发送文本文件、图片或 PDF，可重复
  --template NAME     用模板新建 FILE：review、explain、write-tests 或你自己的模板
  --input KEY=VALUE   填写模板的一个输入，可重复；值为“-”时从 stdin 读取
  --resume            即使最后一条回复看起来已结束，也接着写
  --run-plan          把对话切换到 Agent 模式并执行其中的计划
  --max-steps N, --max-tokens N, --max-cost USD
                      用量达到该值后暂停，退出码为 1
${CHAT_OPTIONS_ZH}
  --json              每行打印一个事件

示例
  chatmd run fix.chat.md -m "登录测试为什么失败？"
  git diff | chatmd run review.chat.md -m - --mode plan`,
    list: `用法：chatmd list [--json] [--root DIR]

列出工作区中的 *.chat.md 文件以及在此处开始的对话，最新的在前。
--json 打印 {"chats":[{"path","own","title","changed","running","usage"}]}。`,
    show: `用法：chatmd show FILE [--json]

打印对话的文本和调用，所有转义均已还原。
--json 打印 {"blocks":[{"role","text","calls":[{"name","arguments"}]}]}，每个标记一项。`,
    request: `用法：chatmd request FILE [选项]

打印 FILE 下一次将发送的请求内容。不会发送，也不需要密钥。

${CHAT_OPTIONS_ZH}`,
    compact: `用法：chatmd compact FILE [--focus TEXT] [--profile NAME]

加入一个摘要块，之后模型看到的是它，而不是它上方的对话。你可以编辑摘要，或删除该块来撤销。`,
    handoff: `用法：chatmd handoff FILE

用 FILE 的摘要（不经模型生成）开始一个新对话，并打印其路径。之后用“chatmd -c”在其中对话。`,
    login: `用法：chatmd login [NAME]

在终端里：选择服务商，粘贴密钥，选择模型。NAME 是配置名或服务商名。
密钥保存在只有你能读取的文件里。在脚本中可用管道传入：

  printenv MY_KEY | chatmd login anthropic`,
    config: `用法：chatmd config [ACTION]

不带操作时列出所有配置，并标出选中的那个。以下操作会在终端里提问：
  add, edit, remove, select   管理命名配置
  model, exclude, thinking    选择模型、隐藏模型或选择思考深度
  secure-keys                 把密钥移出设置文件
  workspace                   重新决定是否接受此工作区的设置和服务器`,
    models: `用法：chatmd models [--profile NAME] [--cached] [--json]

列出某个配置的端点提供的模型。--cached 使用上次的列表，不联网。`,
    mcp: `用法：chatmd mcp [ACTION] [--json]

  status                           启动各服务器，显示其状态、工具和最近的错误（默认）
  add                              添加服务器
  prompts, resources               列出提示词或资源
  prompt SERVER NAME [KEY=VALUE]   打印提示词，可用管道传给“chatmd run FILE -m -”
  resource SERVER URI              打印资源`,
    skills: `用法：chatmd skills [--root DIR] [--json]

列出每个技能的名称、来源和描述，并说明其他技能被跳过的原因。
--json 打印 {"skills":[{"name","description","source","path","manual"}],"problems":[{"kind","path","message"}]}。`,
    explain: `用法：chatmd explain [--preset PRESET] [--root DIR] [--json] COMMAND

打印一条命令的类别、裁决（allow、ask 或 deny）和起作用的规则。不会执行它。

  chatmd explain 'git status && git push'`,
    permissions: `用法：chatmd permissions [revoke NUMBER|all] [--root DIR]

显示各预设允许什么、沙箱在本机是否可用、你的规则，以及你在此工作区给出的长期批准。
“revoke”用于撤销批准。`,
    demo: `用法：chatmd demo [--replay]

让你的模型在临时文件夹里修复一个失败的测试。没有模型或加上 --replay 时，
会用真实的引擎和工具回放录制好的回复。`,
    conversation: `/attach PATH     随下一条消息发送文件
/mode MODE       chat、plan 或 agent
/preset PRESET   ask、review、autopilot 或 full
/run-plan        在 Agent 模式下执行计划
/resume          接着写最后一条回复
/config, /model, /thinking   选择配置、模型或思考深度
/compact [FOCUS] 总结到目前为止的对话
/handoff         在新对话中继续此任务
/SKILL [TEXT]    发送消息，并附上该技能的指令
/exit            退出（或按 Ctrl+D）

运行期间输入的内容会并入当前任务；若是另一件事，则进入队列等待。
/steer TEXT, /later TEXT     由你自己决定；给出编号则作用于队列中的消息
/queue, /drop N, /move N TO, /edit N TEXT`,
  },
);
