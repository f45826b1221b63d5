import type { CallResult, Transcript } from "@hostpack/host-kit/testing";
import { eventsOf } from "@hostpack/host-kit/testing";

const DENIAL =
  /^(?:(?:Command|Tool call) blocked by |(?:\w+ failed: .*|patch |exec command )[Rr]ejected|approval request failed|MCP tool call (?:cancelled|requires approval|blocked)|user rejected)/;
const FAILURE = /^(?:unsupported (?:custom tool )?call|\w+(?: verification)? failed|failed to parse)/;
const NON_ZERO_EXIT = /^(?:Process exited with code|Exit code:) [1-9-]/m;

/** Codex 0.177.3 flags no result as an error, so the text and the session's record have to tell. */
export function judge({ id, call, output }: CallResult, { log }: Transcript): "ok" | "failed" | "denied" {
  const [, head = output, body = ""] = /^(.*?)\nOutput:\n+(.*)$/s.exec(output) ?? [];
  if (call.name === "exec") {
    if (head.startsWith("Script failed")) return DENIAL.test(body.replace("Script error:\n", "")) ? "denied" : "failed";
    const firstLine = body.split("\n")[0] ?? "";
    const isToolError = /^\{"content":.*"isError":true[,}]/.test(firstLine);
    if (isToolError && DENIAL.test(/"text":"(.*)/.exec(firstLine)?.[1] ?? "")) return "denied";
    return isToolError || NON_ZERO_EXIT.test(firstLine) ? "failed" : "ok";
  }
  const record = log.split("\n").find((line) => line.includes('"item_completed"') && line.includes(`"id":"${id}"`));
  const status = record ? (JSON.parse(record) as { payload: { item: { status?: string } } }).payload.item.status : "";
  if (status === "declined" || DENIAL.test(head) || (status === "failed" && DENIAL.test(body))) return "denied";
  return status === "failed" || FAILURE.test(head) || NON_ZERO_EXIT.test(head) ? "failed" : "ok";
}

/** Only with these does Codex say that it lost a server or a manifest. */
export const LOG_FILTER = "error,codex_mcp=warn,codex_core_plugins::loader=warn,codex_core_plugins::manifest=warn";

export function loadProblems({ events, stderr }: Transcript): string[] {
  const warnings = eventsOf<{ item: { type: string; message?: string } }>(events, "item.completed")
    .map(({ item }) => (item.type === "error" ? (item.message ?? "") : ""))
    .filter((message) => /failed to|invalid|skipping/i.test(message));
  const servers = [...stderr.matchAll(/MCP server startup failed server_name="(.*?)" error=(.*)/g)].map(
    ([, server, cause]) => `The MCP server "${server}" did not start (${cause}).`,
  );
  const files = stderr.match(/failed to load skill.*|(?<=WARN codex_core_plugins::(?:loader|manifest)\S*: ).*/g) ?? [];
  return [...warnings, ...files, ...servers];
}
