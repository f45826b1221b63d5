import type {
  AgentStep,
  InvokeStep,
  RawStep,
  SkillStep,
  Step,
  StepOptions,
  ToolStep,
} from "@hostpack/host-kit/testing";

type Rest<T, Given extends string = never> = Omit<T, "kind" | Given>;

/**
 * Builds the steps of a script. Each is plain data, and takes `hosts` and `expect` in its last argument.
 * @example const steps = [step.skill("hello"), step.shell("git push --force", { expect: "denied" })];
 */
export const step = {
  /**
   * The model loads a skill that it was offered.
   * @example step.skill("hello")
   */
  skill: (name: string, options?: Rest<SkillStep, "name">): Step => ({ kind: "skill", name, ...options }),
  /**
   * The user invokes a skill or a command. After other steps, the host is started again on the same conversation.
   * @example step.invoke("ship", { args: "1.2.0" })
   */
  invoke: (name: string, options?: Rest<InvokeStep, "name">): Step => ({ kind: "invoke", name, ...options }),
  /**
   * The user types a prompt. After other steps, the host is started again on the same conversation.
   * @example step.prompt("Now deploy it.")
   */
  prompt: (text: string, options?: StepOptions): Step => ({ kind: "prompt", text, ...options }),
  /**
   * The model calls an MCP tool, after searching for it where the host defers tools.
   * @example step.tool("stamp", { label: "lab" })
   */
  tool: (name: string, input: Record<string, unknown> = {}, options?: Rest<ToolStep, "name" | "input">): Step => ({
    kind: "tool",
    name,
    input,
    ...options,
  }),
  /**
   * The model searches for every deferred MCP tool, which puts their schemas into `offered.tools`.
   * @example step.findTools()
   */
  findTools: (options?: StepOptions): Step => ({ kind: "find-tools", ...options }),
  /**
   * The model runs a shell command.
   * @example step.shell("git status")
   */
  shell: (command: string, options?: StepOptions): Step => ({ kind: "shell", command, ...options }),
  /**
   * The model creates a file in the project.
   * @example step.write("notes.txt", "one\n")
   */
  write: (path: string, content: string, options?: StepOptions): Step => ({ kind: "write", path, content, ...options }),
  /**
   * The model replaces text that occurs once in a file.
   * @example step.edit("notes.txt", "one", "two")
   */
  edit: (path: string, oldText: string, newText: string, options?: StepOptions): Step => ({
    kind: "edit",
    path,
    oldText,
    newText,
    ...options,
  }),
  /**
   * The model reads a file.
   * @example step.read("notes.txt")
   */
  read: (path: string, options?: StepOptions): Step => ({ kind: "read", path, ...options }),
  /**
   * The model searches the project's files for a regular expression.
   * @example step.search("TODO", { path: "src", glob: "*.ts" })
   */
  search: (pattern: string, options?: StepOptions & { path?: string; glob?: string }): Step => ({
    kind: "search",
    pattern,
    ...options,
  }),
  /**
   * The model fetches a page from a server of yours on loopback.
   * @example step.fetch(`http://127.0.0.1:${port}/page`)
   */
  fetch: (url: string, options?: StepOptions): Step => ({ kind: "fetch", url, ...options }),
  /**
   * The model starts a subagent and waits for it.
   * @example step.agent({ name: "reviewer", steps: [step.read("a.ts"), step.say("Looks fine.")] })
   */
  agent: (options: Rest<AgentStep> = {}): Step => ({ kind: "agent", ...options }),
  /**
   * The model runs `echo` and reports a full context window, so that the host compacts the conversation.
   * @example step.compact()
   */
  compact: (options?: StepOptions): Step => ({ kind: "compact", ...options }),
  /**
   * The model answers and ends its turn. Its later steps are reached only if a Stop hook keeps it going.
   * @example step.say("All done.")
   */
  say: (text: string, options?: StepOptions): Step => ({ kind: "say", text, ...options }),
  /**
   * The model calls one of the host's tools by that host's own name and input.
   * @example step.raw("glob", { pattern: "*.ts" }, { hosts: ["copilot"] })
   */
  raw: (name: string, input: unknown, options?: Rest<RawStep, "name" | "input">): Step => ({
    kind: "raw",
    name,
    input,
    ...options,
  }),
};
