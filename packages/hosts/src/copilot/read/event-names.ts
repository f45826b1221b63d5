/** The events that a hooks file may name in Copilot CLI 1.0.102. It passes over any other. */
export const EVENTS = `
  sessionStart sessionEnd userPromptSubmitted userPromptTransformed preToolUse postToolUse postToolUseFailure
  permissionRequest agentStop subagentStart subagentStop preMcpToolCall preCompact notification errorOccurred
  SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure PermissionRequest
  Stop SubagentStart SubagentStop PreCompact Notification ErrorOccurred`
  .trim()
  .split(/\s+/);
