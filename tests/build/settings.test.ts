import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { buildProject, listFiles, part, runProgram, tempFolder, writeFiles } from "../support/project";

const SECRET = 'pa"ss word';
const DECLARED = `import { defineSettings } from "hostpack";
const settings = defineSettings({
  apiKey: { type: "string", description: "Your key.", secret: true },
  mode: { type: "string", description: "How.", options: ["fast", "safe"], default: "safe" },
  limit: { type: "number", description: "The most.", default: 10, min: 1, max: 99 },
  loud: { type: "boolean", description: "Shout.", default: false },
  tags: { type: "list", description: "Tags." },
});`;
let built: Awaited<ReturnType<typeof buildProject>>;

beforeAll(async () => {
  process.env.KIT_API_KEY = SECRET;
  built = await buildProject({
    "hooks/show.ts": part(
      "Hook",
      `event: "SessionStart", run(_, { log }) {
        const { apiKey, ...rest } = settings;
        log("key", apiKey); console.log(JSON.stringify({ apiKey })); console.error(encodeURIComponent(apiKey));
        return { context: JSON.stringify(rest) };
      }`,
      DECLARED,
    ),
  });
  delete process.env.KIT_API_KEY;
});

async function show(env: Record<string, string>, file?: string | Buffer) {
  const data = tempFolder();
  writeFiles(data, { "settings.json": file ?? null });
  const hook = path.join(built.dist, "claude/kit/hooks/show.cjs");
  const { stdout, stderr } = await runProgram(process.execPath, [hook], {
    input: '{"cwd":"/"}',
    env: { CLAUDE_PLUGIN_DATA: data, ...env },
  });
  const { hookSpecificOutput, systemMessage } = JSON.parse(stdout);
  return { values: JSON.parse(hookSpecificOutput?.additionalContext ?? "null"), message: systemMessage, stderr };
}

test("they become userConfig", () => {
  expect(built.json("claude/kit/.claude-plugin/plugin.json").userConfig).toMatchObject({
    apiKey: { type: "string", title: "Api key", sensitive: true },
    limit: { type: "number", default: 10, min: 1, max: 99 },
    tags: { type: "string", multiple: true },
  });
});

test("a variable wins over the file, the file over the host, and the host over the default", async () => {
  const host = {
    CLAUDE_PLUGIN_OPTION_LIMIT: "3",
    CLAUDE_PLUGIN_OPTION_MODE: "fast",
    CLAUDE_PLUGIN_OPTION_LOUD: "false",
    CLAUDE_PLUGIN_OPTION_TAGS: "",
  };
  expect((await show({})).values).toEqual({ mode: "safe", limit: 10, loud: false });
  expect((await show({ ...host, KIT_LIMIT: "1", KIT_TAGS: "a, b" }, '{ "limit": 2, "loud": true }')).values).toEqual({
    mode: "fast",
    limit: 1,
    loud: true,
    tags: ["a", "b"],
  });
});

test.each([Buffer.from('\ufeff{"limit":2}\r\n'), Buffer.from('\ufeff{"limit":2}', "utf16le")])(
  "the file may be saved as Windows does (%#)",
  async (file) => {
    expect((await show({}, file)).values.limit).toBe(2);
  },
);

test.each([
  [{ KIT_LIMIT: "100" }, undefined, '"limit" of kit must be a number from 1 up to 99'],
  [{ KIT_LIMIT: "many" }, undefined, "must be a number"],
  [{ KIT_MODE: "slow" }, undefined, "must be one of fast, safe"],
  [{ KIT_LOUD: "maybe" }, undefined, "must be true or false"],
  [{}, `{ "apiKey": ${SECRET} }`, "settings.json is not a valid JSON object"],
])("a wrong value is named to the user: %j", async (env, file, says) => {
  const { message } = await show(env, file);
  expect(message).toContain(says);
  expect(message).not.toContain("word");
});

test("a secret is in no box, report or log", async () => {
  expect(listFiles(built.dist).map(built.read).join() + JSON.stringify(built)).not.toContain("ss word");
  expect((await show({ KIT_API_KEY: SECRET })).stderr).toBe('key [secret]\n{"apiKey":"[secret]"}\n[secret]\n');
});
