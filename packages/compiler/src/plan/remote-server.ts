import {
  type BoxFile,
  type Diagnostic,
  error,
  type Part,
  type Plugin,
  servedParts,
  settingVariable,
} from "@hostpack/core";
import { referenceProblem, toolListing } from "@hostpack/host-kit";
import { REMOTE_BOX } from "@hostpack/hosts";
import type { HttpFacts } from "@hostpack/runtime/http";
import { writeJson } from "@hostpack/text";
import { type Program, ProgramBundler } from "../bundle/bundle-programs";
import { distinctPackages, type LicensedPackage, NOTICES_FILE, noticesText } from "../bundle/packages";
import { shipped } from "../bundle/shipped";
import type { LoadedPlugin } from "../load/load-plugin";
import { asksQuestions } from "./asks-questions";
import { programFiles, secretKeysOf, sharedCode, textFile } from "./link";
import { type Authorize, loadAuthorize } from "./remote-authorize";
import { danglingReference, type RemoteScope } from "./remote-scope";

/** The folder in the server's that `context.pluginRoot` names: a copy of the remote folder. */
export const PLUGIN_COPY = "plugin";

const HANDLER_TYPES = `export interface HandlerOptions {
  /** Bearer tokens. Default: HOSTPACK_TOKEN. */
  tokens?: readonly string[];
  /** Serve with neither a token nor authorize.ts. Default: HOSTPACK_ALLOW_ANONYMOUS. */
  allowAnonymous?: boolean;
  /** Host names besides that of server.url. Default: HOSTPACK_ALLOWED_HOSTS. */
  allowedHosts?: readonly string[];
  /** Web origins besides the server's own. Default: HOSTPACK_ALLOWED_ORIGINS. */
  allowedOrigins?: readonly string[];
  /** Default: 32 MB. */
  maxBodyBytes?: number;
  /** Default: /mcp, and the path of server.url. */
  path?: string;
}
export interface Handler {
  fetch(request: Request): Promise<Response>;
}
export declare function createHandler(options?: HandlerOptions): Handler;
export declare function fetch(request: Request): Promise<Response>;
declare const handler: Handler;
export default handler;
`;

export interface RemoteServer {
  files: BoxFile[];
  packages: LicensedPackage[];
  hasAuthorize: boolean;
}

async function bundleProgram(
  { tree, sources }: LoadedPlugin,
  plugin: Plugin,
  authorize: Authorize | undefined,
  diagnostics: Diagnostic[],
): Promise<Program | undefined> {
  const bundler = new ProgramBundler(tree.dir, sources);
  const contents = `export const tools = ${bundler.loadersOf(servedParts(plugin))};
    ${authorize ? `export const authorize = () => import(${JSON.stringify(`./${authorize.file}`)});` : ""}`;
  const [program] = await bundler.bundle([{ contents }]);
  diagnostics.push(...bundler.diagnostics);
  return program;
}

/** Checks the references in the server's code, and words them for any host. */
function namesIn(
  program: Program,
  { plugin: whole, hosts }: LoadedPlugin,
  scope: RemoteScope,
  diagnostics: Diagnostic[],
): HttpFacts["names"] {
  const from = servedParts(scope.plugin)[0] as Part;
  const names = program.references.map((reference) => {
    const problem = referenceProblem({ plugin: whole, wholePlugin: whole }, reference, from);
    if (problem) diagnostics.push(error("reference-missing", ...problem, { file: from.file }));
    diagnostics.push(...danglingReference(scope.leftOut, reference, "A tool", "tools"));
    return [`${reference.to}:${reference.name}`, hosts.box(REMOTE_BOX).runtimeName(whole, reference)];
  });
  return Object.fromEntries(names);
}

/** The deployable server, apart from its copy of the plugin. Nothing when the code could not be bundled. */
export async function planRemoteServer(
  loaded: LoadedPlugin,
  scope: RemoteScope,
  { url, isLocal }: { url: string | undefined; isLocal: boolean },
  diagnostics: Diagnostic[],
): Promise<RemoteServer | undefined> {
  const { plugin } = scope;
  const authorize = await loadAuthorize(loaded, diagnostics);
  const program = await bundleProgram(loaded, plugin, authorize, diagnostics);
  if (!program) return undefined;

  const facts: HttpFacts = {
    plugin: plugin.name,
    toRoot: PLUGIN_COPY,
    secretKeys: secretKeysOf(plugin),
    names: namesIn(program, loaded, scope, diagnostics),
    server: plugin.server.name,
    version: plugin.version,
    url,
    hasAuthorize: !!authorize,
    oauth: authorize?.oauth && { ...authorize.oauth, resource: isLocal ? undefined : url },
    wrappedOutputs: plugin.tools.filter(({ outputWrapped }) => outputWrapped).map(({ name }) => name),
    asks: asksQuestions(program),
    requiredVariables: Object.entries({ ...plugin.settings, ...authorize?.settings })
      .filter(([, setting]) => setting.required && setting.default === undefined)
      .map(([key]) => settingVariable(plugin.name, key)),
    ...(toolListing(plugin) as Pick<HttpFacts, "tools" | "instructions">),
  };
  const toolsFile = `tools.${program.format === "esm" ? "mjs" : "cjs"}`;
  // The import is spelled out, so that a platform's own bundler can follow it.
  const head = `const __facts=${JSON.stringify(facts)},__load=()=>import("./${toolsFile}");\n`;
  const shared = await sharedCode([program]);
  const packages = distinctPackages([
    ...JSON.parse(await shipped("http-packages")),
    ...shared.packages,
    ...program.packages,
  ]);
  const manifest = {
    name: `${plugin.name}-server`,
    version: plugin.version,
    private: true,
    type: "module",
    exports: "./handler.mjs",
    scripts: { start: "node index.mjs" },
    engines: { node: ">=20" },
  };
  const files = [
    textFile("handler.mjs", head + (await shipped("http-handler"))),
    textFile("handler.d.mts", HANDLER_TYPES),
    textFile(
      "index.mjs",
      `import{createHandler as __createHandler}from"./handler.mjs";\n${await shipped("http-node")}`,
    ),
    ...programFiles(toolsFile, program, undefined),
    ...shared.files,
    textFile("package.json", writeJson(manifest)),
    textFile(NOTICES_FILE, noticesText(packages)),
  ];
  return { files, packages, hasAuthorize: !!authorize };
}
