import { config } from "../support/project";
import { resource as readable } from "./asking-fixture";
import { REMOTE, tool } from "./fixture";

const image = '{ type: "image", data: new Uint8Array([137, 80, 78, 71]), mimeType: "image/png" }';
const resource = '{ type: "resource", resource: { uri: "test://note", mimeType: "text/plain", text: "A note." } }';

const NAME = 'await ask("Your name?", z.object({ user_name: z.string().default("none") }))';
const asking = (answer: string, input = "") =>
  tool(
    `${input} run: async (input, { ask, confirm }) => "state-ok " + JSON.stringify(${answer})`,
    'import { z } from "zod";',
  );
const TITLED = 'z.union([z.literal("value1").meta({ title: "One" }), z.literal("value2").meta({ title: "Two" })])';
const PLAIN = 'z.enum(["option1", "option2"])';

/** The tools and resources that the conformance suite calls by name, written as an author would. */
export const CONFORMANCE_TOOLS = {
  "hostpack.config.ts": config(REMOTE),
  "tools/test_simple_text.ts": tool('run: () => "Some text."'),
  "tools/test_image_content.ts": tool(`run: () => content(${image})`),
  "tools/test_audio_content.ts": tool('run: () => content({ type: "audio", data: "UklGRg==", mimeType: "audio/wav" })'),
  "tools/test_embedded_resource.ts": tool(`run: () => content(${resource})`),
  "tools/test_multiple_content_types.ts": tool(`run: () => content("Three kinds:", ${image}, ${resource})`),
  "tools/test_error_handling.ts": tool('run() { throw new ToolError("It always fails."); }'),
  "tools/test_tool_with_progress.ts": tool(`async run(_input, { progress }) {
    for (const done of [0, 50, 100]) {
      progress(done, 100);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    return "Done.";
  }`),
  "tools/json_schema_2020_12_tool.ts": tool(`input: z.strictObject({
      address: z.object({ city: z.string() }).meta({ id: "address", $anchor: "addressDef" }),
      contactMethod: z.enum(["phone", "email"]),
      phone: z.string().optional(),
      email: z.string().optional(),
    }).meta({
      $schema: "https://json-schema.org/draft/2020-12/schema",
      allOf: [{ anyOf: [{ required: ["phone"] }, { required: ["email"] }] }],
      if: { properties: { contactMethod: { const: "phone" } }, required: ["contactMethod"] },
      then: { required: ["phone"] },
      else: { required: ["email"] },
    }), run: () => "Noted."`),
  "tools/test_elicitation.ts": asking(
    "await ask(input.message, z.object({ username: z.string(), email: z.string() }))",
    "input: z.object({ message: z.string() }),",
  ),
  "tools/test_elicitation_sep1034_defaults.ts": asking(`await ask("You?", z.object({
    name: z.string().default("John Doe"), age: z.int().default(30), score: z.number().default(95.5),
    status: z.enum(["active", "inactive", "pending"]).default("active"), verified: z.boolean().default(true) }))`),
  "tools/test_elicitation_sep1330_enums.ts": asking(`await ask("Which?", z.object({
    untitledSingle: ${PLAIN}, titledSingle: ${TITLED}, untitledMulti: z.array(${PLAIN}), titledMulti: z.array(${TITLED}),
    legacyEnum: z.enum(["opt1", "opt2"]).meta({ enumNames: ["One", "Two"] }) }))`),
  "tools/test_input_required_result_elicitation.ts": asking(NAME),
  "tools/test_input_required_result_multi_round.ts": asking(
    `[${NAME}, await ask("Colour?", z.object({ color: z.string() }))]`,
  ),
  "tools/test_input_required_result_request_state.ts": asking('await confirm("Sure?")'),
  "tools/test_input_required_result_tampered_state.ts": asking('await confirm("Sure?")'),
  "tools/test_streaming_elicitation.ts": asking('await confirm("Sure?")'),
  "resources/text.ts": readable('uri: "test://static-text", mimeType: "text/plain", read: () => "Some text."'),
  "resources/binary.ts": readable(
    'uri: "test://static-binary", mimeType: "image/png", read: () => new Uint8Array([137])',
  ),
  "resources/data.ts": readable(
    'uri: "test://template/{id}/data", mimeType: "application/json", read: (values) => JSON.stringify(values)',
  ),
  "tools/test_logging_tool.ts": tool('run(_input, { log }) { log("A line."); return "Logged."; }'),
  "tools/test_custom_headers.ts": tool(
    'input: z.object({ region: z.string().meta({ "x-mcp-header": "Region" }) }), run: ({ region }) => region',
  ),
};
