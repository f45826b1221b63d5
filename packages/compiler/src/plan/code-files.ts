import {
  BACKGROUND_FILE,
  type BoxFacts,
  type BoxFile,
  type Diagnostic,
  error,
  type Part,
  type ServerFacts,
  type Skill,
  servedParts,
} from "@hostpack/core";
import type { HookProgram, Host, LoadedBox, PackedBox } from "@hostpack/host-kit";
import { REFUSE_OLD_NODE, referenceProblem, SERVER_ENTRY, toolListing } from "@hostpack/host-kit";
import { type EntryFacts, HOOK_RUNNER } from "@hostpack/host-kit/runtime";
import type { Program } from "../bundle/bundle-programs";
import type { FeatureUse } from "../bundle/features";
import { bridgeFile, generatedProgram } from "../bundle/generated-hook";
import { hostRuntime } from "../bundle/host-runtime";
import type { LicensedPackage } from "../bundle/packages";
import type { RuntimeExport } from "../bundle/runtime-entry";
import { shipped } from "../bundle/shipped";
import type { LoadedPlugin } from "../load/load-plugin";
import { CODE_EXTENSION } from "../source/paths";
import { withoutAddedArguments } from "./added-arguments";
import { asksQuestions } from "./asks-questions";
import { hookEntryFacts, readersOf } from "./hook-facts";
import {
  extrasLoader,
  HOOK_EXTRAS,
  joinRuntime,
  linkHook,
  linkHooks,
  linkScript,
  programFiles,
  secretKeysOf,
  sharedCode,
  sharedRuntime,
  textFile,
  toRoot,
  withFacts,
} from "./link";
import { usedByCodec, usedByHooks, usedByServer, usedInBox } from "./used-features";

/** Adds to a packed box the code that its manifests name. A program that failed to bundle has been reported already. */
export class CodeFiles {
  readonly files: BoxFile[] = [];
  readonly packages: LicensedPackage[] = [];
  readonly diagnostics: Diagnostic[] = [];
  private readonly programs: Program[] = [];

  constructor(
    private readonly loaded: LoadedPlugin,
    private readonly box: LoadedBox,
    private readonly packed: PackedBox,
  ) {}

  async addAll(): Promise<this> {
    const { plugin, hookPrograms, hasServer } = this.packed;
    if (hookPrograms.length) await this.addAllHooks();
    if (this.packed.inProcessHooks.length) this.files.push(textFile(HOOK_RUNNER, await shipped("hook-runner")));
    for (const module of this.packed.entryModules) await this.addEntry(module);
    if (hookPrograms.some(({ hooks }) => hooks.some(({ hook }) => hook.background)))
      this.files.push(textFile(BACKGROUND_FILE, await shipped("background")));
    if (hasServer) await this.addServer();
    for (const skill of plugin.skills.filter(({ scripts }) => Object.keys(scripts).length))
      await this.addScripts(skill);
    for (const bin of plugin.bins) {
      if (bin.verbatim) this.files.push(bin.verbatim);
      else {
        await this.addScript(`lib/${bin.name}.cjs`, bin.file, bin);
        const launcher = `#!/usr/bin/env node\n${await shipped("bin-launcher")}`;
        this.files.push({ ...textFile(`bin/${bin.name}`, launcher, bin.file), executable: true });
      }
    }
    const shared = await sharedCode(this.programs);
    this.files.push(...shared.files);
    this.packages.push(...shared.packages, ...this.programs.flatMap(({ packages }) => packages));
    return this;
  }

  /** Checks the references in a program's code, and words them for this box. */
  private factsFor(file: string, program: Program | undefined, part: Part | undefined, host?: Host): BoxFacts {
    const { plugin } = this.packed;
    if (program) this.programs.push(program);
    const names = (part ? (program?.references ?? []) : []).map((reference) => {
      const from = { ...part, kind: part?.kind === "skill" ? "bin" : part?.kind } as Part;
      const problem = referenceProblem({ plugin, wholePlugin: this.loaded.plugin }, reference, from);
      // The hook of a host that joins this box may name a part that is only in that host's own box.
      if (problem && (!host || host.box === this.box.name)) {
        this.diagnostics.push(error("reference-missing", ...problem, { file: from.file, boxes: [this.box.name] }));
      }
      return [`${reference.to}:${reference.name}`, this.box.runtimeName(plugin, reference, host)];
    });
    return {
      plugin: plugin.name,
      toRoot: toRoot(file),
      names: names.length ? Object.fromEntries(names) : undefined,
      secretKeys: secretKeysOf(plugin),
    };
  }

  private async runtimesOf(hosts: readonly Host[], wanted: RuntimeExport, use?: FeatureUse): Promise<string[]> {
    const runtimes = await Promise.all(hosts.map((host) => hostRuntime(host, wanted, use)));
    this.packages.push(...runtimes.flatMap(({ packages }) => packages));
    return runtimes.map(({ code }) => code);
  }

  private async programsOf({ hooks }: HookProgram): Promise<(Program | undefined)[]> {
    return Promise.all(
      hooks.map(async ({ hook }) => (await generatedProgram(hook)) ?? this.loaded.programs.get(hook.file)),
    );
  }

  private async addAllHooks(): Promise<void> {
    const { hookPrograms } = this.packed;
    let isCoordinated = false;
    for (const name of new Set(hookPrograms.map(({ host }) => host.name))) {
      const entries = hookPrograms.filter(({ host }) => host.name === name);
      const programs = await Promise.all(entries.map((entry) => this.programsOf(entry)));
      const [codec = ""] = await this.runtimesOf([(entries[0] as HookProgram).host], "codec", usedByCodec(entries));
      const use = usedByHooks(this.packed, entries, programs.flat(), codec);
      const runtime = joinRuntime(await shipped("hook", use), [codec]);
      for (const entry of entries) await this.addHooks(entry, this.hookStart(entry, runtime, entries.length));
      isCoordinated ||= !!use.COORDINATION;
    }
    const extras = await shipped("hook-extras", { ...usedInBox(this.packed), COORDINATION: isCoordinated });
    this.files.push(textFile(HOOK_EXTRAS, extras));
  }

  /** The code that starts an entry: the runtime itself, unless the host has other entries to share it with. */
  private hookStart({ host, path }: HookProgram, runtime: string, entryCount: number): string {
    // A script cannot import, as the codec of somebody's adapter might.
    if (entryCount < 2 || /\bimport\(/.test(runtime)) return runtime;
    const { file, call } = sharedRuntime(host.name, runtime, path);
    if (!this.files.some((each) => each.path === file.path)) this.files.push(file);
    return call;
  }

  private async addHooks(entry: HookProgram, start: string): Promise<void> {
    const { hooks, host, path } = entry;
    const programs = await this.programsOf(entry);
    const members = hooks.flatMap(({ hook, filter }, index) => {
      const program = programs[index];
      return program ? [{ hook, filter, program, name: hook.name, source: hook.file }] : [];
    });
    const [first, second] = members;
    if (!first) return;
    const boxFacts = members.map(({ hook, program }) => this.factsFor(path, program, hook, host));
    const facts = hookEntryFacts(host, boxFacts, members);
    const head = REFUSE_OLD_NODE + extrasLoader(path) + withFacts(facts, start);
    this.files.push(...(second ? linkHooks(path, head, members) : linkHook(path, head, first.program, first.source)));
    for (const { hook } of members) {
      for (const [field, file] of readersOf(host, hook)) await this.addExport(file, host, field);
      const speaker = this.packed.knownHosts.find(({ name }) => name === hook.speaks);
      if (hook.script && speaker) await this.addExport(bridgeFile(hook.script), speaker, "bridge");
    }
  }

  /** One export of a host's runtime, as a module that is loaded when a hook needs it. */
  private async addExport(file: string, host: Host, wanted: RuntimeExport): Promise<void> {
    if (this.files.some((each) => each.path === file)) return;
    const [code] = await this.runtimesOf([host], wanted);
    this.files.push(textFile(file, `var __hosts=[];(()=>{${code}})();module.exports=__hosts[0];\n`));
  }

  private async addEntry({ host, path, data }: PackedBox["entryModules"][number]): Promise<void> {
    const { plugin, inProcessHooks: hooks } = this.packed;
    const how = host.switchOff ? ` (in ${host.title}: ${host.switchOff(plugin.name)})` : "";
    const remedy = `If this goes on, the user can install the plugin again, or switch it off${how}.`;
    const facts: EntryFacts = { plugin: plugin.name, hooks, remedy, data };
    const [code] = await this.runtimesOf([host], "entry");
    const head = `var __box={...${JSON.stringify({ ...facts, toRoot: toRoot(path) })},url:import.meta.url};\n`;
    this.files.push(textFile(path, head + code));
  }

  private async addServer(): Promise<void> {
    const { plugin, hookPrograms } = this.packed;
    const served = servedParts(plugin);
    const program = served.length ? await this.loaded.toolsProgram(served) : undefined;
    const residents = hookPrograms.filter(({ resident }) => resident);
    const [owner, visitor] = this.box.readers;
    const toolsFile = `tools.${program?.format === "esm" ? "mjs" : "cjs"}`;
    const { addedToolArguments: added } = this.box;
    const standIn = added && plugin.tools.length ? withoutAddedArguments(toolsFile, added) : undefined;
    const facts: ServerFacts = {
      ...this.factsFor(SERVER_ENTRY, program, served[0]),
      server: plugin.server.name,
      version: plugin.version,
      defaultHost: visitor ? undefined : owner.name,
      toolsFile: standIn?.file ?? toolsFile,
      wrappedOutputs: plugin.tools.filter(({ outputWrapped }) => outputWrapped).map(({ name }) => name),
      maxResultLengths: Object.fromEntries(this.box.readers.map((host) => [host.name, host.maxToolResultLength])),
      startsProcesses: program?.startsProcesses || undefined,
      asks: asksQuestions(program),
      resident: residents.length
        ? Object.fromEntries(
            residents.flatMap(({ hooks, path }) =>
              hooks.map(({ hook }) => [hook.name, { file: path, timeoutSeconds: hook.timeoutSeconds }]),
            ),
          )
        : undefined,
    };
    const hosts = await this.runtimesOf(this.box.readers, "server");
    if (facts.asks && owner.noQuestionsVariable)
      hosts.push(`if(process.env[${JSON.stringify(owner.noQuestionsVariable)}])delete __facts.asks`);
    this.files.push(
      textFile(
        SERVER_ENTRY,
        withFacts(
          facts,
          await shipped(
            owner.replacesStdio ? "server-on-streams" : "server",
            usedByServer(this.packed, program, facts),
          ),
          hosts,
        ),
      ),
      textFile("server/tools.json", `${JSON.stringify(toolListing(plugin, this.box))}\n`),
      ...(program ? programFiles(`server/${toolsFile}`, program, undefined) : []),
      ...(standIn ? [textFile(`server/${standIn.file}`, standIn.code)] : []),
      ...(facts.asks ? [textFile("server/questions.cjs", await shipped("server-questions"))] : []),
      ...(plugin.resources.length ? [textFile("server/resources.cjs", await shipped("server-resources"))] : []),
      ...(residents.length ? [textFile("server/resident.cjs", await shipped("resident"))] : []),
    );
  }

  private async addScripts(skill: Skill): Promise<void> {
    const sources =
      this.loaded.sources.find(({ kind, name }) => kind === "skill" && name === skill.name)?.scripts ?? [];
    const folder = this.box.skillFolder?.(this.packed.plugin, skill.name) ?? skill.name;
    for (const source of sources) {
      const name = source.slice(source.lastIndexOf("/") + 1).replace(CODE_EXTENSION, "");
      await this.addScript(`skills/${folder}/${skill.scripts[name]}`, source, { ...skill, file: source });
    }
  }

  private async addScript(file: string, source: string, part: Part): Promise<void> {
    const program = this.loaded.programs.get(source);
    if (program)
      this.files.push(
        ...linkScript(
          file,
          withFacts(this.factsFor(file, program, part), await shipped("script", usedInBox(this.packed))),
          program,
          source,
        ),
      );
  }
}
