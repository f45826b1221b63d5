import { config } from "../support/project";
import { REMOTE, tool } from "./fixture";

const image = '{ type: "image", data: new Uint8Array([137, 80, 78, 71]), mimeType: "image/png" }';
const resource = '{ type: "resource", resource: { uri: "test://note", mimeType: "text/plain", text: "A note." } }';

/** The tools that the conformance suite calls by name, written as an author would. */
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
  "tools/test_logging_tool.ts": tool('run(_input, { log }) { log("A line."); return "Logged."; }'),
  "tools/test_custom_headers.ts": tool(
    'input: z.object({ region: z.string().meta({ "x-mcp-header": "Region" }) }), run: ({ region }) => region',
  ),
};
