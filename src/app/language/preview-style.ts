/** It travels in the chat's own HTML, since a contributed style sheet would load for every Markdown file. */
export const PREVIEW_STYLE = `
.chatmd { max-width: 52em; margin: 0 auto; --faint: var(--vscode-descriptionForeground); --edge: #8884; }
.chatmd > section { margin-top: .7em; }
.chatmd > section:has(> header) { margin-top: 1.4em; }
.chatmd > section > :last-child { margin-bottom: 0; }
.chatmd > section:not(.assistant) { padding: .7em 1em; border: 1px solid var(--edge); border-radius: 8px; }
.chatmd > section.user { background: #3b82f614; border-color: #3b82f640; }
.chatmd header { margin-bottom: .3em; font-size: .85em; font-weight: 600; color: var(--faint); }
.chatmd .user > header { color: var(--vscode-textLink-foreground); }
.chatmd .assistant > header { color: var(--vscode-charts-purple); }
.chatmd footer { font-size: .8em; color: var(--faint); opacity: .8; }
.chatmd p { margin-bottom: .6em; }
.chatmd .preamble { padding: 0; border: 0; background: none; font-size: .85em; color: var(--faint); }
.chatmd summary { cursor: pointer; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; color: var(--faint); }
.chatmd .thinking { margin-bottom: .4em; color: var(--faint); }
.chatmd .call { margin: .3em 0; padding: .2em .7em; border: 1px solid var(--edge); border-radius: 6px; }
.chatmd .call b { color: var(--vscode-foreground); font-weight: 600; }
.chatmd .call em { color: var(--vscode-errorForeground); font-style: normal; }
.chatmd .call dl { display: grid; grid-template-columns: auto 1fr; gap: 0 1em; margin: .5em 0; }
.chatmd .call dt { color: var(--faint); }
.chatmd .call dd, .chatmd .call pre { margin: 0; font: .9em/1.7 var(--vscode-editor-font-family); white-space: pre-wrap; overflow-wrap: anywhere; }
.chatmd .call pre { margin-bottom: .5em; padding: .5em .8em; }
`;
