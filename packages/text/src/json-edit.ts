// Edits of valid JSON, comments allowed, that leave every other byte as it is. jsonc-parser finds the places. Its own
// `modify` lays out the neighbouring entries afresh, and drops the comments beside an entry that it removes.
import { createScanner, parseTree } from "jsonc-parser";
import { type JsonNode, jsonChild } from "./json";

type JsonPath = readonly (string | number)[];

const endOf = ({ offset, length }: JsonNode): number => offset + length;

function nodeAt(text: string, path: JsonPath): JsonNode {
  const node = path.reduce(jsonChild, parseTree(text, [], { allowTrailingComma: true }));
  if (!node) throw new Error(`The JSON has nothing at ${path.join(".")}.`);
  return node;
}

function splice(text: string, from: number, to: number, insert = ""): string {
  return text.slice(0, from) + insert + text.slice(to);
}

/** A line break and the indentation of the line that holds `offset`. */
function breakAt(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf("\n", offset) + 1, offset);
  return (text.includes("\r\n") ? "\r\n" : "\n") + /^[ \t]*/.exec(line)?.[0];
}

const indentOf = (text: string): string => /\n([ \t]+)["[{]/.exec(text)?.[1] ?? "  ";

function format(text: string, value: unknown, lineBreak: string): string {
  return JSON.stringify(value, null, indentOf(text)).replaceAll("\n", lineBreak);
}

/** The offset of the comma that follows an entry, if one does. */
function commaAfter(text: string, entry: JsonNode): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(entry));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

export function jsonTextAt(text: string, path: JsonPath): string {
  const node = nodeAt(text, path);
  return text.slice(node.offset, endOf(node));
}

export function replaceInJson(text: string, path: JsonPath, value: unknown): string {
  const node = nodeAt(text, path);
  return splice(text, node.offset, endOf(node), format(text, value, breakAt(text, node.offset)));
}

/** Adds a last entry to the list at `path`, or with `key` to the object. One that is on one line stays so. */
export function appendToJson(text: string, path: JsonPath, value: unknown, key?: string): string {
  const parent = nodeAt(text, path);
  const last = parent.children?.at(-1);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const trailing = last && commaAfter(text, last) !== undefined ? "," : "";
  const end = text.slice(0, endOf(parent) - 1).trimEnd().length;
  let added: string;
  if (!jsonTextAt(text, path).includes("\n")) {
    const entry = label + JSON.stringify(value, null, 1).replace(/\n */g, " ");
    added = splice(text, end, end, (last ? " " : "") + entry + trailing);
  } else {
    const lineBreak = last ? breakAt(text, last.offset) : breakAt(text, parent.offset) + indentOf(text);
    // Blanks at the end of a line stay on that line.
    const at = end + (/^[ \t]*(?=[\r\n])/.exec(text.slice(end))?.[0].length ?? 0);
    added = splice(text, at, at, lineBreak + label + format(text, value, lineBreak) + trailing);
  }
  return last && !trailing ? splice(added, endOf(last), endOf(last), ",") : added;
}

/** Removes an entry with its comma. It undoes `appendToJson` byte for byte. */
export function removeFromJson(text: string, path: JsonPath): string {
  const value = nodeAt(text, path);
  const entry = value.parent?.type === "property" ? value.parent : value;
  const siblings = entry.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(entry) - 1];
  const ownComma = commaAfter(text, entry);
  const rest = (ownComma === undefined ? text : splice(text, ownComma, ownComma + 1)).slice(endOf(entry));
  let before = text.slice(0, entry.offset);
  const earlierComma = previous && ownComma === undefined ? commaAfter(text, previous) : undefined;
  if (earlierComma !== undefined) before = splice(before, earlierComma, earlierComma + 1);

  const indented = before.slice(before.lastIndexOf("\n") + 1);
  const startsLine = /^[ \t]*$/.test(indented);
  // After a line comment, the line break has to stay unless another follows.
  if (startsLine && /^[ \t]*[\r\n]/.test(rest)) return before.slice(0, -indented.length - 1).replace(/\r$/, "") + rest;
  if (startsLine) return before + rest.replace(/^ /, "");
  if (previous) return before.replace(/ $/, "") + rest;
  return before + (ownComma === undefined ? rest : rest.replace(/^ /, ""));
}
