/** Each hook, with its event as Claude Code and Codex name it. */
export const EVENT_NAMES = {
  "session-start": "SessionStart",
  "user-prompt-submit": "UserPromptSubmit",
  "post-tool-use": "PostToolUse",
  stop: "Stop",
} as const;

export type HookName = keyof typeof EVENT_NAMES;
