import { type JsonObject, type Payload, type Questions, ToolError } from "@hostpack/core";
import { describeIssues, type Validator } from "../tools/issues";
import { formOf } from "./form";

/** The parameters of `elicitation/create`. */
export interface Form {
  message: string;
  requestedSchema: JsonObject;
}

export interface Reply {
  action: "accept" | "decline" | "cancel";
  content?: Payload;
}

/** Shows a form to the user. It gives nothing where nobody can be asked. */
export type Elicit = (form: Form, isConfirmation: boolean) => Promise<Reply | undefined>;

/** The field is required and has no default, so a host that accepts a form unseen cannot say yes. */
const CONFIRMATION = {
  type: "object",
  properties: { confirm: { type: "boolean", title: "Confirm" } },
  required: ["confirm"],
};

/** `context.confirm` and `context.ask`. Questions that a tool asks at once are put one after the other. */
export function askThrough(elicit: Elicit): Questions {
  let last: Promise<unknown> = Promise.resolve();
  function inTurn<T>(put: () => Promise<T>): Promise<T> {
    const answer = last.then(put);
    last = answer;
    // Those that already wait fail with it, so that nobody is asked for a tool that has given up.
    answer.catch(() => {
      if (last === answer) last = Promise.resolve();
    });
    return answer;
  }
  return {
    confirm: (question) =>
      inTurn(async () => {
        const reply = await elicit({ message: String(question), requestedSchema: CONFIRMATION }, true);
        if (!reply || reply.action === "cancel") return "unavailable";
        return reply.action === "accept" && reply.content?.confirm === true ? "yes" : "no";
      }),
    ask: (question, schema) =>
      inTurn(async () => {
        const reply = await elicit({ message: String(question), requestedSchema: formOf(schema) }, false);
        if (reply?.action !== "accept") return undefined;
        const checked = await (schema as unknown as Validator)["~standard"].validate(reply.content ?? {});
        if (checked.issues) throw new ToolError(`The user's answer does not fit. ${describeIssues(checked.issues)}`);
        return checked.value as never;
      }),
  };
}
