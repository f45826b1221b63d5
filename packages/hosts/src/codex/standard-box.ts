import { emulated, type JsonObject, type Skill, unsupported } from "@hostpack/core";
import { binsByPath, deliverRules, type JoinedBox, type Packing, serveResources, serveTools } from "@hostpack/host-kit";
import { STANDARD_MANIFEST, userVariables } from "../agent-plugins/standard";
import { addSkillMetadata, codexInterface, packCodexHooks } from "./pack-shared";

export const OPENAI = "com.openai";
/** Codex 0.177.3 cuts a skill here, in this layout only. */
export const LARGEST_STANDARD_SKILL = 8000;

function adaptSkills(skills: Skill[], packing: Packing): void {
  const sizes = new Map(packing.files.map(({ path, data }) => [path, data.length]));
  for (const skill of skills) {
    const folder = packing.box.skillFolder?.(packing.plugin, skill.name) ?? skill.name;
    addSkillMetadata(packing, folder, skill, skill.invocation === "user");
    const bytes = sizes.get(`skills/${folder}/SKILL.md`) ?? 0;
    if (bytes <= LARGEST_STANDARD_SKILL) continue;
    const message = `The skill ${skill.name} has ${bytes} bytes; from this box Codex cuts it at 8,000.`;
    packing.warn(
      "skill-truncated",
      skill.file,
      message,
      "Move the details into other files beside it, or have Codex users install the codex box.",
    );
  }
}

/** Agents and commands have no emitter: as skills, Copilot CLI would show each of them twice. */
export const codexInStandardBox: JoinedBox = {
  joins: "agent-plugins",
  emit: {
    skill: adaptSkills,
    rule: deliverRules,
    hook: (hooks, packing) => packCodexHooks(hooks, packing, OPENAI),
    tool: serveTools,
    resource: serveResources(),
    bin: binsByPath,
    server(server, packing, subject): undefined {
      const option = userVariables(server);
      if (option)
        packing.report(subject, unsupported("the standard has no way to pass on the user's variables"), { option });
      if (server.url !== undefined && server.transport === "sse")
        packing.report(subject, unsupported("it has no SSE transport"), { option: "the transport" });
    },
    settings: (subject, packing) =>
      packing.report(subject, emulated("from this box, only settings.json in the data folder reaches the tools")),
  },
  finish(packing) {
    const { extensions } = packing.plugin;
    const hooks = `${OPENAI}/hooks.json`;
    const own: JsonObject = {
      interface: codexInterface(packing, OPENAI),
      ...(packing.json.has(hooks) && { hooks: `./${hooks}` }),
    };
    const manifest = packing.json.get(STANDARD_MANIFEST);
    packing.addJson(STANDARD_MANIFEST, {
      ...manifest,
      extensions: { ...extensions, [OPENAI]: { ...extensions[OPENAI], ...own } },
    });
  },
};
