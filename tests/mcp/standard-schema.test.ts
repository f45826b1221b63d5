import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { build } from "../../packages/compiler/src/build";
import { buildProject, makeProject } from "../support/project";
import { MODERN, startStdio, textOf } from "./connect";
import { MINI, tool } from "./fixture";

const VALIBOT = 'import * as v from "valibot";';
const ARKTYPE = 'import { type } from "arktype";';
const RUN = "run: ({ word }) => ({ size: word.length })";
const FORMS = { "io.modelcontextprotocol/clientCapabilities": { elicitation: {} } };

test("Valibot and ArkType describe and check a tool, and any schema with JSON Schema makes a form", async () => {
  const asking = (schema: string, before: string) => tool(`run: (_input, { ask }) => ask("Who?", ${schema})`, before);
  const { dist } = await buildProject({
    "tools/valibot.ts": tool(
      `input: v.object({ word: v.pipe(v.string(), v.description("A word."), v.trim(), v.check((word) => word !== "no")) }),
      output: v.object({ size: v.number() }), ${RUN}`,
      VALIBOT,
    ),
    "tools/arktype.ts": tool(`input: type({ word: "string > 2" }), output: type({ size: "number" }), ${RUN}`, ARKTYPE),
    "tools/ask-valibot.ts": asking(
      "toStandardJsonSchema(v.object({ who: v.picklist(['a', 'b']) }))",
      `${VALIBOT} import { toStandardJsonSchema } from "@valibot/to-json-schema";`,
    ),
    "tools/ask-arktype.ts": asking(`type({ who: "'a' | 'b'" })`, ARKTYPE),
    "tools/ask-mini.ts": asking("z.toJSONSchema(z.object({ who: z.enum(['a', 'b']) }))", MINI),
    "tools/ask-bare.ts": asking("z.object({ who: z.string() })", MINI),
  });
  const server = startStdio(dist);
  const call = (name: string, input = {}) => server.ask("tools/call", { name, arguments: input, _meta: FORMS }, MODERN);
  const { tools } = (await server.ask("tools/list")).result;
  for (const name of ["valibot", "arktype"]) {
    expect(tools.find((each) => each.name === name)).toMatchObject({
      inputSchema: { type: "object", properties: { word: { type: "string" } }, required: ["word"] },
      outputSchema: { type: "object", properties: { size: { type: "number" } } },
    });
    expect((await call(name, { word: "four" })).result.structuredContent).toEqual({ size: 4 });
    expect(textOf(await call(name, { word: "no" }))).toMatch(
      new RegExp(`^Error: Wrong arguments for ${name}. word: \\w`),
    );
  }
  for (const name of ["valibot", "arktype", "mini"]) {
    const { who } = (await call(`ask-${name}`)).result.inputRequests.who.params.requestedSchema.properties;
    expect(who).toEqual({ type: "string", enum: ["a", "b"] });
  }
  expect(textOf(await call("ask-bare"))).toContain("z.toJSONSchema()");
});

test("a schema that gives no true JSON Schema fails the build, with the cause", async () => {
  const faults = async (dir: string) =>
    (await build({ dir })).diagnostics.filter(({ code }) => code === "schema-invalid").map(({ message }) => message);
  const dir = makeProject({
    "tools/a.ts": tool(
      `input: { "~standard": { version: 1, vendor: "acme", validate: (value) => ({ value }) } }, ${RUN}`,
    ),
    "tools/b.ts": tool(`input: v.object({ word: v.date() }), ${RUN}`, VALIBOT),
    "tools/c.ts": tool(`output: v.pipe(v.string(), v.transform(Number)), ${RUN}`, VALIBOT),
  });
  expect(await faults(dir)).toEqual(
    [/acme, gives no JSON Schema/, /"date"/, /"transform"/].map((each) => expect.stringMatching(each)),
  );
  fs.unlinkSync(path.join(dir, "node_modules/@valibot"));
  expect((await faults(dir))[1]).toMatch(/needs @valibot\/to-json-schema/);
});
