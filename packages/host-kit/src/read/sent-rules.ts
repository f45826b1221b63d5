import { ruleFilePath } from "@hostpack/core";
import type { ContextItem, ContextParts } from "./context-cost";
import type { FileTree } from "./tree";
import { asObject, asText } from "./values";

/** The rules that hostpack's hooks send to a host's main conversation. A scoped one comes on demand. */
export function sentRules(host: string, tree: FileTree): ContextParts {
  const file = ruleFilePath(host);
  const pieces = [asObject(tree.json(file)?.value)?.shares].flat(2).map((piece) => asObject(piece) ?? {});
  const itemsOf = (scoped: boolean): ContextItem[] => {
    const items = new Map<string, ContextItem>();
    for (const piece of pieces.filter(({ text, pattern, native }) => text && !native && !!pattern === scoped)) {
      const name = asText(piece.rule) ?? "";
      const text = [items.get(name)?.text, asText(piece.text)].filter(Boolean).join("\n\n");
      items.set(name, { kind: "rule", name, id: name, file, text });
    }
    return [...items.values()];
  };
  return { standing: itemsOf(false), onDemand: itemsOf(true) };
}
