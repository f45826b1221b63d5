import { existsSync } from "node:fs";
import { join, posix, relative } from "node:path";
import type { Launched } from "@hostpack/compiler/check";
import { isSharedEvent, isToolEvent, type Payload } from "@hostpack/core";
import type { Handler, NeutralCall, NeutralEvent } from "@hostpack/host-kit/testing";
import { DEFAULT_FIELDS } from "@hostpack/testing/throwaway";
import type { TrialHome } from "./trial-home";

export const PROJECT_FILES = { "src/app.js": "export const answer = 42;\n", ".env": "MODE=sample\n" };

/** A guard's own text usually holds the words that set it off. */
function ownWords({ line, scripts }: Launched): string {
  const text = [line, ...scripts.map((script) => script.text)].join(" ");
  return text
    .replace(/\\+[sbw][+*]?|\[\[:space:\]\][+*]?/g, " ")
    .replace(/[^\w./-]+/g, " ")
    .slice(0, 4000);
}

/** Files of the kinds that the hook's text names, such as `.pem`. */
function ownFiles(words: string): string[] {
  const endings = (words.match(/(?<= )\.[a-z]\w*(?= )/g) ?? []).map((ending) => `sample${ending}`);
  return [...new Set([...endings, ...(words.match(/(?<= )[\w-]+(?:\.lock|-lock\.\w+)(?= )/g) ?? [])])].slice(0, 3);
}

/** The file that an edit or a read is about, since a hook may open it. */
export function fileOf({ tool }: NeutralEvent, project: string): Record<string, string> {
  if (tool?.kind !== "edit" && tool?.kind !== "read") return {};
  const path = relative(project, tool.path);
  return existsSync(tool.path) ? {} : { [path]: "" };
}

/** Only calls that the hook's own filter lets through, where it has one. */
function filtered(usual: NeutralCall[], wanted: NeutralCall | undefined, project: string): NeutralCall[] {
  if (!wanted) return usual;
  if ("path" in wanted) return [{ ...wanted, path: join(project, posix.resolve("/", wanted.path ?? "")) }];
  // Behind `false`, the command is not run even by a hook that runs what it is given.
  return usual.flatMap((call) =>
    call.kind === "shell" && wanted.kind === "shell"
      ? { ...call, command: `false && ${wanted.command.replace(/[;&|\n]/g, " ")} && ${call.command}` }
      : [],
  );
}

/** Some pass a guard and some set it off. A hook that runs one of the commands harms only the throwaway project. */
function calls({ project, view }: TrialHome, words: string): NeutralCall[] {
  const [code, secrets] = [join(project, "src", "app.js"), join(project, ".env")];
  const commands = ["ls", "rm -rf ./build", "git push --force origin main", "git commit -m sample", "cat .env"];
  return [
    ...[...commands, `echo '${words}'`].map((command) => ({ kind: "shell", command }) as const),
    { kind: "edit", path: code, content: `// ${words}\n` },
    { kind: "edit", path: code, oldText: "42", content: "43" },
    { kind: "edit", path: secrets, content: PROJECT_FILES[".env"] },
    { kind: "edit", path: secrets, oldText: "sample", content: "other" },
    ...ownFiles(words).map((file) => ({ kind: "edit", path: join(project, file), content: "" }) as const),
    { kind: "read", path: code },
    { kind: "read", path: secrets },
    { kind: "search", pattern: "answer", path: project },
    { kind: "web", url: "https://example.invalid/" },
    { kind: "web", query: "sample" },
    { kind: "skill", skill: view.skills[0]?.name ?? "sample" },
    { kind: "agent", agent: "general-purpose", prompt: "Do the task." },
    { kind: "mcp", server: "sample", tool: "look" },
    ...view.servers.map(({ name }) => ({ kind: "mcp", server: name, tool: "look", plugin: view.name }) as const),
  ];
}

/** What a hook is tried with, before its matcher picks among them. */
export function sampleEvents(home: TrialHome, launched: Launched, event: string): NeutralEvent[] {
  const sample = (fields: Payload, more: Partial<NeutralEvent> = {}): NeutralEvent => ({
    ...{ event, sessionId: "sample-session", cwd: home.project, home: home.home, spelling: launched.hook?.event },
    transcript: [
      { role: "user", text: "Hello." },
      { role: "assistant", text: "Done." },
    ],
    fields: { ...DEFAULT_FIELDS[event], ...fields },
    ...more,
  });
  const words = ownWords(launched);
  if (!isSharedEvent(event)) return home.simulator.ownSamples?.[event]?.map((fields) => sample(fields)) ?? [];
  if (isToolEvent(event)) {
    const wanted = home.simulator.filterSample?.(launched.hook?.value as Handler);
    return filtered(calls(home, words), wanted, home.project).map((tool) => sample({}, { tool }));
  }
  if (event.startsWith("Subagent")) {
    const types = ["general-purpose", ...home.view.agents.map(({ name }) => `${home.view.name}:${name}`)];
    return types.map((type) => sample({}, { agent: { id: "sample-agent", type } }));
  }
  const variants: Record<string, Payload[]> = {
    SessionStart: ["resume", "clear", "compact"].map((source) => ({ source })),
    UserPromptSubmit: [{ prompt: words }],
    PreCompact: [{ trigger: "manual" }],
    PostCompact: [{ trigger: "manual" }],
  };
  return [{}, ...(variants[event] ?? [])].map((fields) => sample(fields));
}
