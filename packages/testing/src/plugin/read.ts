import { PluginTestError, ToolCallError } from "./errors";
import type { RunningServer } from "./server";
import type { Stage } from "./stage";
import { callMeta } from "./state";
import type { ResourceOutcome } from "./types";

export async function readResource(
  stage: Stage,
  server: () => Promise<RunningServer>,
  uri: string,
): Promise<ResourceOutcome> {
  const cells = stage.planned.support.filter(({ host, kind }) => host === stage.host.name && kind === "resource");
  if (cells.every(({ level }) => level === "unsupported"))
    throw new PluginTestError(`${stage.host.title} reads no resource: ${cells[0]?.detail ?? "its box has none"}.`);
  const { client } = await server();
  const { contents } = await client.readResource({ uri, _meta: callMeta(stage) }).catch((thrown) => {
    throw new ToolCallError((thrown as Error).message.replace(/^MCP error -?\d+: /, ""));
  });
  const { text, blob = "", mimeType } = contents[0] as { text?: string; blob?: string; mimeType?: string };
  const bytes = text === undefined ? Buffer.from(blob, "base64") : Buffer.from(text);
  return { text: text ?? bytes.toString(), bytes: new Uint8Array(bytes), mimeType };
}
