import type { Payload } from "@hostpack/core";

// The part of Pi 1.10.0's extension API that a box uses.

export type Content = string | { type: string; text?: string }[];

export interface SessionEntry {
  type: string;
  id: string;
  parentId: string | null;
  message?: { role: string; content: Content };
}

export interface Context {
  cwd: string;
  hasUI: boolean;
  ui: {
    confirm(title: string, text: string): Promise<boolean>;
    notify(text: string, level: "info" | "warning"): void;
  };
  sessionManager: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getLeafId(): string | null;
    getBranch(): SessionEntry[];
  };
}

interface CustomMessage {
  customType: string;
  content: string;
  display: boolean;
}

interface Call {
  toolName: string;
  input: Payload;
}

interface Events {
  session_start: { reason: string };
  session_shutdown: { reason: string };
  session_before_compact: { reason: string };
  session_compact: { reason: string };
  input: { text: string; source: string; streamingBehavior?: string };
  before_agent_start: { systemPromptOptions: { sections: Record<string, string> } };
  context: { messages: { content?: Content }[] };
  tool_call: Call;
  tool_result: Call & { content: Content; isError: boolean };
  agent_before_settle: { outcome: string; entries: object[] };
  agent_settled: object;
}

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  sendMessage(message: CustomMessage, options: { triggerTurn?: false; deliverAs?: "nextTurn" }): void;
  appendEntry(type: string, data: object): void;
  registerMcpServer(name: string, config: object): void;
}

/** Tells the user something that the model does not see. Without a terminal, `notify` shows nothing. */
export function tell(pi: Pi, context: Context, plugin: string, text: string): void {
  pi.appendEntry(plugin, { message: text });
  if (context.hasUI) context.ui.notify(text, "warning");
  else console.error(text);
}
