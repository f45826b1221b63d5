/** Claude Code 2.1.358's own tools, by kind. Monitor runs a shell command too. */
export const CLAUDE_TOOLS = {
  shell: ["Bash", "PowerShell", "Monitor"],
  edit: ["Edit", "Write", "MultiEdit", "NotebookEdit"],
  read: ["Read"],
  search: ["Grep", "Glob"],
  web: ["WebFetch", "WebSearch"],
  skill: ["Skill"],
  agent: ["Agent", "Task"],
} as const;

/** The rest, with those that only some modes have and the old names that still work. */
export const CLAUDE_OTHER_TOOLS = `AskUserQuestion BashOutput CronCreate CronDelete CronList EnterPlanMode EnterWorktree
ExitPlanMode ExitWorktree KillShell ListAgents ListMcpResourcesTool LSP PushNotification ReadMcpResourceTool RemoteTrigger
ScheduleWakeup SendMessage TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TeamCreate TeamDelete TodoWrite
ToolSearch Workflow`;

/** 2.1.358 replaces what a tool's name cannot hold. */
export function asToolName(text: string): string {
  return text.replace(/[^\w-]/g, "_");
}

export function pluginToolName(plugin: string, server: string, tool: string): string {
  return asToolName(`mcp__plugin_${plugin}_${server}__${tool}`);
}
