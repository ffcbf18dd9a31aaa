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
  chatmd search WORDS         Find the turns that hold these words
  chatmd export FILE          Print a chat as clean Markdown, HTML or JSON
  chatmd history ACTION       Pin, archive, rename, move or delete chats; limit or clear the data
  chatmd show FILE            Print a chat's blocks
  chatmd request FILE         Print the next request's body, and send nothing
  chatmd compact FILE         Summarise a chat's turns, to free its context
  chatmd handoff FILE         Continue a chat's task in a new chat
  chatmd branch FILE          Copy a chat up to a turn, or have other models answer it
  chatmd check [FILE...]      Find faults in chats
  chatmd replay FILE          Run a chat's calls again in a scratch copy, and compare
  chatmd changes FILE         Review what a chat changed, and keep or undo it
  chatmd rewind FILE --turn N Put files and chat back to just before a user turn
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
  --take-over         If another window or terminal runs the chat, stop it and go on here
  --run-plan          Switch the chat to Agent mode and carry out its plan
  --max-steps N, --max-tokens N, --max-cost USD
                      Pause, with exit code 1, once the run has used this much
${CHAT_OPTIONS}
  --json              Print one event a line

Examples
  chatmd run fix.chat.md -m "Why does the login test fail?"
  git diff | chatmd run review.chat.md -m - --mode plan`,
    list: `Usage: chatmd list [--archived] [--limit N|all] [--json] [--root DIR]

Lists the workspace's *.chat.md files and the chats that were started here: the pinned ones, then
the newest, 50 unless --limit says otherwise. --archived lists the archive instead.
--json prints {"chats":[{"path","own","title","changed","running","pinned","archived","usage"}],"total"}.`,
    search: `Usage: chatmd search WORDS [--limit N|all] [--json] [--root DIR]

Prints FILE:LINE and an excerpt for each turn that holds all the words, in any letter case.
--json prints {"hits":[{"path","title","turn","line","role","excerpt":[before,match,after]}]}.`,
    export: `Usage: chatmd export FILE [--format md|html|json] [-o OUTPUT]

md has what was said, and a line for each step. html is one page with everything, images too.
json has every block with its calls and note. The ending of OUTPUT can name the format.`,
    history: `Usage: chatmd history ACTION [--yes] [--root DIR]

  pin, unpin, archive, restore FILE
  rename FILE TITLE
  move FILE [PLACE]      Move a chat from the data folder into the workspace, with its assets
  delete FILE            Move a chat to the trash
  undelete [ID]          Put one back; by default the latest
  trash, empty-trash     List the trash, or delete what is in it for good
  limit [--budget MB|off] [--days N|off]
                         Show or set the disk budget and the retention time
  clear                  Delete all local data

What cannot be undone first says what goes, and asks. --yes answers for you.`,
    show: `Usage: chatmd show FILE [--json | --follow]

Prints a chat's text and calls with every escape undone. --follow goes on until its run ends.
--json prints {"blocks":[{"role","text","calls":[{"name","arguments"}]}]}, one entry per marker.`,
    request: `Usage: chatmd request FILE [options]

Prints the body of the request that FILE would send next. It sends nothing and needs no key.

${CHAT_OPTIONS}`,
    compact: `Usage: chatmd compact FILE [--focus TEXT] [--profile NAME]

Adds a summary block, which the model then sees in place of the turns above it. You can edit
the summary, or delete the block to undo it.`,
    changes: `Usage: chatmd changes FILE [PATH...] [options]

Lists the files that the chat has changed and that you have neither kept nor undone.

  --diff      Print the changes, with each file's hunks numbered
  --keep      Take these files, or all, off the list
  --undo      Put these files, or all, back, and tell the model
  --hunk N    Keep or undo only this hunk of one file
  --force     Undo a file even if that discards edits of your own
  --json      Print the list as JSON

"chatmd rewind FILE --undo" takes an undo back.`,
    rewind: `Usage: chatmd rewind FILE --turn N [--files | --chat] [--force] [--yes]
       chatmd rewind FILE --undo [--yes]

Puts files and chat back to just before the Nth user turn ran. That message stays, ready
to edit and send. It first shows what it will do and what it cannot, and asks.

  --files     Only the files. The chat stays, and the model is told
  --chat      Only the chat
  --force     Also put back files in which that discards edits of your own
  --undo      Take back the last rewind
  -y, --yes   Do not ask`,
    branch: `Usage: chatmd branch FILE [--turn N [--ask CONFIG...]] [--root DIR] [--json]

  --turn N            Copy FILE up to the end of the answer to your Nth message, and print the new path
  --ask CONFIG...     Instead, have each config answer that message at once, in a branch of its own
                      that has no write tools

With neither, lists the chats that FILE links to.`,
    check: `Usage: chatmd check [FILE...] [--root DIR] [--json]

Prints file:line:column for each fault, and exits with 1 if any is an error. A folder stands for
its chats, and no argument for the workspace's. It sends nothing and changes nothing.
--json prints {"findings":[{"file","line","column","end","code","severity","message","fix"}]}.`,
    replay: `Usage: chatmd replay FILE [options]

Runs FILE's calls with the real tools in a scratch copy of the workspace, and exits with 1 if a
result differs from the record. A call that reaches beyond the copy is not run. No model is asked.

  --at REVISION       Start from this git revision instead of the files as they are
  --root DIR          A folder of the workspace; repeatable (default: the current one)
  --recorded-in DIR   Where that folder lay when the chat was recorded; repeatable
  --preset PRESET     ask, review (default), autopilot or full
  --ignore REGEX      Text that may differ; repeatable
  --json              Print {"calls":[{"file","line","name","subject","status","reason","diff"}]}`,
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
  chatmd search WORDS         查找包含这些词的轮次
  chatmd export FILE          把对话导出为简洁的 Markdown、HTML 或 JSON
  chatmd history ACTION       置顶、归档、重命名、移动或删除对话；限制或清除数据
  chatmd show FILE            打印对话的各个块
  chatmd request FILE         打印下一次请求的内容，但不发送
  chatmd compact FILE         总结对话，以腾出上下文
  chatmd handoff FILE         在新对话中继续此任务
  chatmd branch FILE          把对话复制到某一轮为止，或让其他模型回答这一轮
  chatmd check [FILE...]      检查对话中的问题
  chatmd replay FILE          在临时副本中重新运行对话的调用并比较结果
  chatmd changes FILE         审阅对话所做的改动，保留或撤销
  chatmd rewind FILE --turn N 把文件和对话回退到某轮用户消息之前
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
  --take-over         若此对话正在其他窗口或终端中运行，让它停止并在这里继续
  --run-plan          把对话切换到 Agent 模式并执行其中的计划
  --max-steps N, --max-tokens N, --max-cost USD
                      用量达到该值后暂停，退出码为 1
${CHAT_OPTIONS_ZH}
  --json              每行打印一个事件

示例
  chatmd run fix.chat.md -m "登录测试为什么失败？"
  git diff | chatmd run review.chat.md -m - --mode plan`,
    list: `用法：chatmd list [--archived] [--limit N|all] [--json] [--root DIR]

列出工作区中的 *.chat.md 文件以及在此处开始的对话：置顶的在前，其次是最新的；
默认 50 个，可用 --limit 调整。--archived 改为列出已归档的对话。
--json 打印 {"chats":[{"path","own","title","changed","running","pinned","archived","usage"}],"total"}。`,
    search: `用法：chatmd search WORDS [--limit N|all] [--json] [--root DIR]

对包含全部关键词的每一轮，打印 FILE:LINE 和一段摘录。不区分大小写。
--json 打印 {"hits":[{"path","title","turn","line","role","excerpt":[before,match,after]}]}。`,
    export: `用法：chatmd export FILE [--format md|html|json] [-o OUTPUT]

md 包含对话内容，每个步骤一行；html 是包含全部内容和图片的单个页面；
json 包含每个块及其调用和备注。也可以用 OUTPUT 的扩展名指定格式。`,
    history: `用法：chatmd history ACTION [--yes] [--root DIR]

  pin, unpin, archive, restore FILE   置顶、取消置顶、归档、取消归档
  rename FILE TITLE      重命名
  move FILE [PLACE]      把对话连同附属文件从数据文件夹移入工作区
  delete FILE            把对话移到回收站
  undelete [ID]          放回一个对话，默认为最近删除的
  trash, empty-trash     列出回收站，或永久删除其中的内容
  limit [--budget MB|off] [--days N|off]
                         查看或设置空间上限和保留天数
  clear                  删除全部本地数据

无法撤销的操作会先说明将移除什么，再请你确认。--yes 表示同意。`,
    show: `用法：chatmd show FILE [--json | --follow]

打印对话的文本和调用，所有转义均已还原。--follow 会持续打印，直到运行结束。
--json 打印 {"blocks":[{"role","text","calls":[{"name","arguments"}]}]}，每个标记一项。`,
    request: `用法：chatmd request FILE [选项]

打印 FILE 下一次将发送的请求内容。不会发送，也不需要密钥。

${CHAT_OPTIONS_ZH}`,
    compact: `用法：chatmd compact FILE [--focus TEXT] [--profile NAME]

加入一个摘要块，之后模型看到的是它，而不是它上方的对话。你可以编辑摘要，或删除该块来撤销。`,
    changes: `用法：chatmd changes FILE [PATH...] [选项]

列出对话改动过、而你尚未保留或撤销的文件。

  --diff      打印改动内容，每个文件的各处改动带有编号
  --keep      保留这些文件（默认全部）的改动，并从列表中移除
  --undo      还原这些文件（默认全部），并告知模型
  --hunk N    只保留或撤销某个文件的第 N 处改动
  --force     即使会丢弃你自己的修改，也照样撤销
  --json      以 JSON 打印列表

“chatmd rewind FILE --undo”可以收回一次撤销。`,
    rewind: `用法：chatmd rewind FILE --turn N [--files | --chat] [--force] [--yes]
      chatmd rewind FILE --undo [--yes]

把文件和对话回退到第 N 轮用户消息运行之前。那条消息会保留，可以修改后再发送。
它会先列出将做什么、做不到什么，再征求你的同意。

  --files     只回退文件。对话保留，并告知模型
  --chat      只回退对话
  --force     即使会丢弃你自己的修改，也照样还原
  --undo      撤销上一次回退
  -y, --yes   不再询问`,
    branch: `用法：chatmd branch FILE [--turn N [--ask CONFIG...]] [--root DIR] [--json]

  --turn N            把 FILE 复制到第 N 条用户消息的回答结束为止，并输出新文件的路径
  --ask CONFIG...     改为让各个配置同时回答这条消息，每个配置一个分支，且没有写入工具

两者都不带时，列出 FILE 链接到的对话。`,
    check: `用法：chatmd check [FILE...] [--root DIR] [--json]

为每个问题输出 文件:行:列；如有错误则以 1 退出。文件夹代表其中的对话，不带参数则检查工作区的对话。
不会发送或修改任何内容。
--json 输出 {"findings":[{"file","line","column","end","code","severity","message","fix"}]}。`,
    replay: `用法：chatmd replay FILE [选项]

在工作区的临时副本中用真实工具运行 FILE 的调用；如有结果与记录不同则以 1 退出。
影响超出副本的调用不会运行。不会请求模型。

  --at REVISION       从该 git 版本开始，而不是从当前的文件开始
  --root DIR          工作区文件夹，可重复（默认为当前文件夹）
  --recorded-in DIR   录制对话时该文件夹所在的位置，可重复
  --preset PRESET     ask、review（默认）、autopilot 或 full
  --ignore REGEX      允许不同的文本，可重复
  --json              输出 {"calls":[{"file","line","name","subject","status","reason","diff"}]}`,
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
