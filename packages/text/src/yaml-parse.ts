import {
  type Document,
  type DocumentOptions,
  Lexer,
  type ParseOptions,
  Parser,
  parseDocument,
  type SchemaOptions,
} from "yaml";
import { DEEPEST } from "./json";

export class NestedTooDeep extends Error {}

/**
 * The library recurses to build a document, and Node can abort where the stack runs out. Its first pass does not
 * recurse, and so can measure the depth.
 */
export function parseYaml(text: string, options?: ParseOptions & DocumentOptions & SchemaOptions): Document.Parsed {
  const parser = new Parser();
  for (const token of new Lexer().lex(text)) {
    Array.from(parser.next(token));
    if (parser.stack.length > DEEPEST) throw new NestedTooDeep(`it is nested over ${DEEPEST} levels deep`);
  }
  return parseDocument(text, options);
}
