import { beforeAll, expect, test } from "vitest";
import { CLAUDE_PLUGIN, imported, markdown, snapshot } from "./support";

const SKILL = "skills/plain/SKILL.md";
const CLEAN = { ...CLAUDE_PLUGIN, [SKILL]: markdown('name: plain\ndescription: "Use when: café"', "Crème\nbrûlée\n") };
const READ_FILES = [SKILL, "agents/reviewer.md", ".claude-plugin/plugin.json", ".mcp.json", "hooks/hooks.json"];
const saved = (save) => Object.fromEntries(READ_FILES.map((file) => [file, save(CLEAN[file])]));
const renamed = (from, to) => ({ [from]: null, [to]: CLEAN[from] });

let boxes: Record<string, string>;
beforeAll(async () => {
  boxes = snapshot((await imported(CLEAN)).dist);
});

test.each([
  ["a BOM", saved((text) => `\uFEFF${text}`)],
  ["CRLF", saved((text) => text.replaceAll("\n", "\r\n"))],
  ["UTF-16 LE", saved((text) => Buffer.from(`\uFEFF${text}`, "utf16le"))],
  ["UTF-16 BE", saved((text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16())],
  ["blank lines first", saved((text) => `\n\n${text}`)],
  ["an unquoted colon", { [SKILL]: CLEAN[SKILL].replaceAll('"', "") }],
  ["skill.md", renamed(SKILL, "skills/plain/skill.md")],
  ["Plugin.json", renamed(".claude-plugin/plugin.json", ".claude-plugin/Plugin.json")],
  ["Hooks.json", renamed("hooks/hooks.json", "hooks/Hooks.json")],
])("%s gives the boxes of the clean files", async (_name, changed) => {
  expect(snapshot((await imported({ ...CLEAN, ...changed })).dist)).toEqual(boxes);
});
