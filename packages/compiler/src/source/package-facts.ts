import fs from "node:fs";
import { type Diagnostic, error, isObject, type PackageFacts, type Person } from "@hostpack/core";
import { decodeText, jsonLines, readJson } from "@hostpack/text";
import { collecting } from "../load/collect";
import type { SourceTree } from "./source-tree";

const FILE = "package.json";
export const SEMVER = /^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(-[\da-z-]+(\.[\da-z-]+)*)?(\+[\da-z.-]+)?$/i;

/** npm's two forms: an object, or "Name <email> (url)". */
export function toPerson(given: unknown): Person | undefined {
  const fields =
    typeof given === "string"
      ? /^(?<name>.+?)\s*(?:<(?<email>[^<>]*@[^<>]*)>)?\s*(?:\((?<url>https?:[^()]*)\))?$/s.exec(given.trim())?.groups
      : given;
  if (!isObject(fields) || typeof fields.name !== "string" || !fields.name) return undefined;
  const optional = (key: string): object =>
    typeof fields[key] === "string" && fields[key] ? { [key]: fields[key] } : {};
  return { name: fields.name, ...optional("email"), ...optional("url") };
}

/** Manifests want a plain URL where npm also takes an object or a shorthand. */
function toRepositoryUrl(given: unknown): string | undefined {
  const url = isObject(given) ? given.url : given;
  if (typeof url !== "string") return undefined;
  return url.replace(/^(?:github:)?([\w.-]+\/[\w.-]+)$/, "https://github.com/$1").replace(/^git\+/, "");
}

/** What the boxes take from package.json. Problems go to `diagnostics`, and a stand-in version is returned. */
export function readPackageFacts(tree: SourceTree, diagnostics: Diagnostic[]): PackageFacts {
  const standIn = { version: "0.0.0" };
  if (!fs.existsSync(tree.absolute(FILE))) {
    const fix = 'Create it with at least { "version": "0.1.0" }.';
    diagnostics.push(
      error("package-invalid", "There is no package.json, which holds the plugin's version.", fix, { file: FILE }),
    );
    return standIn;
  }
  const data = tree.read(FILE);
  const json = collecting(diagnostics, () => readJson(data, FILE));
  if (json === undefined) return standIn;
  const field = <T>(
    key: string,
    convert: (value: unknown) => T | undefined,
    fix: string,
    required = false,
  ): T | undefined => {
    const value = isObject(json) ? json[key] : undefined;
    // `npm init` leaves empty strings.
    if (!required && (value === undefined || value === null || value === "")) return undefined;
    const converted = convert(value);
    if (converted !== undefined) return converted;
    const message =
      value === undefined
        ? `package.json has no ${key}.`
        : `The ${key} in package.json, ${JSON.stringify(value)}, is not valid.`;
    diagnostics.push(
      error("package-invalid", message, fix, { file: FILE, line: jsonLines(decodeText(data, FILE))([key]) }),
    );
    return undefined;
  };
  const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  const semver = (value: unknown): string | undefined => SEMVER.exec(text(value) ?? "")?.[0];
  const texts = (value: unknown): string[] | undefined =>
    Array.isArray(value) && value.every(text) ? value : undefined;
  const keywords = field("keywords", texts, "Give a list of words.");
  return {
    version: field("version", semver, 'Give a semantic version such as "0.1.0".', true) ?? standIn.version,
    author: field("author", toPerson, 'Write "Name <email>", or { "name": "..." }.'),
    license: field("license", text, 'Give an SPDX name such as "MIT".'),
    homepage: field("homepage", text, "Give a URL."),
    repository: field("repository", toRepositoryUrl, "Give a URL."),
    keywords: keywords?.length ? keywords : undefined,
  };
}
