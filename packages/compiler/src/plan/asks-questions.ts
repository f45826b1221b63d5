import type { Program } from "../bundle/bundle-programs";

/** `context.ask`, `context["ask"]` and `{ ask }`, as they look when minified. */
const QUESTION = /\.(ask|confirm)\b|[{,](ask|confirm)[:,}=]/;

/** Whether the server needs its code for questions. A false alarm costs only that file. */
export function asksQuestions(program: Program | undefined): true | undefined {
  return QUESTION.test(program?.code ?? "") || undefined;
}
