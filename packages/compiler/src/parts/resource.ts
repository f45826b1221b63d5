import { type Resource, URI_VARIABLE } from "@hostpack/core";
import * as z from "zod/mini";
import { checkedOptions, commonFields, type Loading } from "../load/loading";
import { aFunction, hostOptions, perHostSet, text } from "../load/option-schemas";
import { findDeclared } from "./declared";
import type { PartLoader, PartSource } from "./part-kind";

const variablesOf = (uri: string): string[] => uri.split(URI_VARIABLE).filter((_, index) => index % 2);

// Within these rules a URI has one reading, which the server finds without backtracking.
const uri = z.string().check(
  z.regex(/^[a-z][a-z\d+.-]*:\S+$/i, "it must start with a scheme and have no spaces, as in notes://all"),
  z.refine(
    (given) =>
      !/[{}]|\0\0/.test(given.split(URI_VARIABLE).reduce((all, each, index) => all + (index % 2 ? "\0" : each))),
    "a variable is {name} or {+name}, and two need some text between them",
  ),
  z.refine(
    (given) =>
      !variablesOf(given)
        .slice(0, -1)
        .some((name) => name.startsWith("+")),
    "only the last variable can be a {+name}",
  ),
  z.refine((given) => {
    const names = variablesOf(given.replace("{+", "{"));
    return new Set(names).size === names.length;
  }, "each variable needs a name of its own"),
);

const resourceOptions = perHostSet((hosts) =>
  z.strictObject({
    ...hostOptions(hosts, "resource"),
    description: text,
    title: z.optional(text),
    uri,
    mimeType: z.optional(z.string().check(z.regex(/^[\w.+-]+\/[\w.+-]+/, "it must be a type such as text/markdown"))),
    read: aFunction,
  }),
);

function loadResource(loading: Loading, source: PartSource): Resource | undefined {
  const options = checkedOptions(loading, source.code as string, "resource", resourceOptions(loading.hosts));
  if (!options) return undefined;
  const { description, title, uri, mimeType } = options;
  return { kind: "resource", ...commonFields(loading, source, options), description, title, uri, mimeType };
}

export const resources: PartLoader<"resource"> = {
  folder: "resources",
  find: findDeclared,
  hasAsciiName: true,
  load: loadResource,
};
