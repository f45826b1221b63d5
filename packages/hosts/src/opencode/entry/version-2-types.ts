// As much of OpenCode 2.2.5's plugin API as the entry module uses.

export interface Message {
  id: string;
  type: string;
  text?: string;
  /** On a compaction: `auto` or `manual`. */
  reason?: string;
  content?: { type: string; text?: string; state?: { content?: unknown; error?: { message: string } } }[];
}

interface InSession {
  sessionID: string;
}

export interface ToolEvent extends InSession {
  tool: string;
  agent: string;
  messageID: string;
  id: string;
  input: unknown;
}

interface ToolHooks {
  "execute.before": ToolEvent;
  "execute.after": ToolEvent & {
    result?: { content?: unknown; output?: unknown; metadata?: { exit?: number } };
    error?: { message: string; error?: { _tag?: string } };
  };
}

interface SessionHooks {
  prompt: InSession & { prompt: { text: string } };
  context: InSession & { agent: string; system: object[]; tools: Record<string, unknown> };
  compaction: InSession;
  "experimental.idle": InSession;
}

interface PermissionHooks {
  evaluate: InSession & { action: string; effect: "allow" | "ask" | "deny"; source?: { id: string } };
}

interface Hooked<Hooks> {
  hook<Name extends keyof Hooks>(name: Name, callback: (event: Hooks[Name]) => Promise<void>): Promise<unknown>;
}

interface Edited<Editor> {
  transform(change: (editor: Editor) => void): Promise<unknown>;
}

interface Command {
  name: string;
  description: string;
  execute(invocation: InSession & { prompt: { text: string }; delivery: string }): Promise<unknown>;
}

export interface Context {
  location: { directory: string };
  session: Hooked<SessionHooks> & {
    get(session: InSession): Promise<{ parentID?: string; agent?: string }>;
    /** The messages since the last compaction. */
    context(session: InSession): Promise<Message[]>;
    prompt(prompt: InSession & { text: string; delivery: string }): Promise<unknown>;
    synthetic(message: InSession & { text: string }): Promise<unknown>;
  };
  tool: Hooked<ToolHooks> & { list(): Promise<{ id: string }[]> };
  permission: Hooked<PermissionHooks> & { assert(request: object): Promise<void> };
  shell: Hooked<{ "create.before": { env: Record<string, string | undefined> } }>;
  event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<{ type: string; data: InSession }> };
  skill: Edited<{ add(skill: object): void }>;
  agent: Edited<{ update(id: string, change: (agent: object) => void): void }>;
  command: Edited<{ add(command: Command): void }>;
  mcp: Edited<{ get(name: string): unknown; set(name: string, server: object): void }> & {
    list(): Promise<{ data: { name: string; status: { status: string } }[] }>;
  };
}
