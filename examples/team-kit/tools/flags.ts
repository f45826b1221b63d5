import { defineTool, type ToolContext, ToolError } from "hostpack";
import { addressOf, type Input, inputOf, type Operation, operationsOf } from "../lib/openapi";
import api from "../openapi.json";
import { settings } from "../settings";

async function send(operation: Operation, input: Input, context: ToolContext): Promise<string> {
  const { method, summary } = operation;
  const address = addressOf(operation, input);
  if (method === "DELETE") {
    const answer = await context.confirm(`${summary} Go ahead with ${address}?`);
    if (answer === "no") throw new ToolError("Nothing was deleted: the user did not agree.");
    if (answer !== "yes") throw new ToolError("Nothing was deleted: nobody could be asked. Leave it to the user.");
  }
  const response = await fetch(settings.flagsUrl.replace(/\/$/, "") + address, {
    method,
    headers: { authorization: `Bearer ${settings.flagsToken}`, "content-type": "application/json" },
    body: JSON.stringify(input.body),
    signal: context.signal,
  });
  const text = await response.text();
  if (!response.ok) throw new ToolError(`The flag service answered ${response.status}: ${text}`);
  return text || "Done.";
}

export default Object.fromEntries(
  operationsOf(api).map((operation) => [
    operation.operationId,
    defineTool({
      description: operation.summary,
      input: inputOf(operation),
      effect: operation.method === "GET" ? "read-only" : operation.method === "DELETE" ? "destructive" : "write",
      run: (input, context) => send(operation, input, context),
    }),
  ]),
);
