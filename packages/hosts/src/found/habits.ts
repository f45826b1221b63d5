import type { FoundHook, FoundMarkdown, FoundPlugin } from "./model";

/** A shell command in a skill's text, which the host runs before the model sees that text. */
export interface InlineCommand {
  command: string;
  line: number;
}

/** How one host treats a plugin's code, beyond what its files say. */
export interface HostHabits {
  /** The name that hostpack has for an event as this host's files spell it. */
  eventName(written: string): string;
  /** What a hook on one of the host's own events is told, as a noun phrase. */
  ownEventSees?: Readonly<Record<string, string>>;
  /** What must happen before any hook runs, as a sentence. */
  hookCondition?: string;
  /** Whether a hook's `if` narrows the calls that it is given. */
  readsHookFilter: boolean;
  /** Whether a local server inherits all the host's environment variables. */
  serverInheritsEnvironment: boolean;
  /** How it stands in for commands, when it has none of its own: a clause. */
  commandStandIn?: string;
  inlineCommands?(part: FoundMarkdown): InlineCommand[];
  /** Hooks that start when a skill or command is used. */
  partHooks?(part: FoundMarkdown): FoundHook[];
  /** A shell line that it runs on a server's behalf. */
  serverHelper?(server: FoundPlugin["servers"][number]): string | undefined;
}
