export interface Flag {
  type: "string" | "boolean";
  /** What the value is called in the help, such as `DIR`. */
  value?: string;
  /** It may be given several times, or once with commas. */
  multiple?: boolean;
  choices?: readonly string[];
  /** Its values are names of hosts or boxes. The config may add to those, so `requireKnown` checks them later. */
  takesNames?: boolean;
  help: string;
}

/** A command line after parsing. Flags have been checked against the command's own list. */
export interface Invocation {
  positionals: string[];
  flag(name: string): boolean;
  value(name: string): string | undefined;
  values(name: string): string[] | undefined;
}

/** 0 is success, 1 a problem in the plugin. Wrong usage is thrown, and becomes 2. */
export type Run = (invocation: Invocation) => Promise<0 | 1>;

export interface CommandSpec {
  summary: string;
  /** As the help shows them: `<required>` or `[optional]`. */
  positionals: readonly string[];
  flags: Readonly<Record<string, Flag>>;
  /** Each command's code is loaded only when it runs, so that `--help` stays quick. */
  load(): Promise<{ run: Run }>;
}

export class UsageError extends Error {
  override readonly name = "UsageError";

  /** By name, because the `build` command is bundled apart and has its own copy of this class. */
  static override [Symbol.hasInstance](thrown: unknown): thrown is UsageError {
    return thrown instanceof Error && thrown.name === "UsageError";
  }
}

export const JSON_FLAG: Flag = { type: "boolean", help: "Print the result as JSON" };
