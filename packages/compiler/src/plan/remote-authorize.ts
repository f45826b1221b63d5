import { type Diagnostic, error, type Setting, servedParts } from "@hostpack/core";
import type { OAuthFacts } from "@hostpack/runtime/http";
import * as z from "zod/mini";
import { evaluate } from "../load/evaluate";
import { FUNCTION } from "../load/evaluator/protocol";
import type { LoadedPlugin } from "../load/load-plugin";
import { loadSettings } from "../load/load-settings";
import { checkedOptions } from "../load/loading";
import { url } from "../load/option-schemas";
import { CODE_EXTENSION } from "../source/paths";

export interface Authorize {
  file: string;
  /** The settings that it declares or imports. */
  settings: Record<string, Setting>;
  oauth?: OAuthFacts;
}

const issuer = url.check(z.regex(/^[^$?]*$/, "it must be written out, with no query"));
const scope = z.string().check(z.regex(/^[!#-[\]-~]+$/, "a scope is printable ASCII, with no space or quote"));
const authorizeOptions = z.strictObject({
  oauth: z.optional(
    z.strictObject({
      authorizationServers: z.array(issuer).check(z.minLength(1)),
      scopes: z.optional(z.array(scope).check(z.minLength(1))),
    }),
  ),
  run: z.custom((given) => Object(given).kind === FUNCTION.kind, "it must be a function"),
});

function findFile({ tree }: LoadedPlugin, diagnostics: Diagnostic[]): string | undefined {
  const [first, second] = tree
    .list("")
    .map(({ name }) => name)
    .filter((name) => CODE_EXTENSION.test(name) && /^authori[sz]e$/i.test(name.replace(CODE_EXTENSION, "")));
  if (second) {
    const message = `${first} and ${second} would both decide who may call the tools.`;
    diagnostics.push(error("name-duplicate", message, "Rename or remove one.", { file: second }));
  } else if (first && !first.startsWith("authorize.")) {
    const message = `The build reads authorize.ts, not ${first}.`;
    const fix = "Rename it, or start its name with _ if it is something else.";
    diagnostics.push(error("folder-misspelt", message, fix, { file: first }));
  }
  return first;
}

/** The local boxes go to every user, and this code is for the server alone. */
async function refuseLeaks(loaded: LoadedPlugin, file: string): Promise<Diagnostic[]> {
  const served = loaded.plugin.resources.length ? "A tool or resource" : "A tool";
  const programs = [...loaded.programs, [served, await loaded.toolsProgram(servedParts(loaded.plugin))] as const];
  return programs
    .filter(([, program]) => program?.lines.some(([, , place]) => place?.startsWith(`${file}:`)))
    .map(([importer]) =>
      error(
        "authorize-imported",
        `${importer} imports ${file}, which would put that code in every box.`,
        "Use import type, and move what they share into another module.",
        { file },
      ),
    );
}

/** Finds and checks the plugin's `authorize.ts`. */
export async function loadAuthorize(loaded: LoadedPlugin, diagnostics: Diagnostic[]): Promise<Authorize | undefined> {
  const file = findFile(loaded, diagnostics);
  if (!file) return undefined;
  const { tree } = loaded;
  const evaluation = await evaluate(tree.dir, [{ file, kind: "config", name: "" }]);
  diagnostics.push(...evaluation.diagnostics, ...(await refuseLeaks(loaded, file)));
  const loading = { tree, definitions: evaluation.definitions, diagnostics };
  const options = checkedOptions(loading, file, "authorize", authorizeOptions);
  return { file, oauth: options?.oauth, settings: loadSettings(loading, evaluation.settings, file) };
}
