import { BUILT_IN_HOSTS } from "../packages/compiler/src/hosts";
import type { Host } from "../packages/host-kit/src/index";
import { binaryVariable } from "../packages/programs/src/index";
import installHosts from "../tests/support/install-hosts";
import { interleave, median, milliseconds, type Row, timeNode } from "./measure";
import { built, EMPTY_SCRIPT, exampleFile, labKit } from "./projects";
import { timeSteps } from "./steps";

const SESSIONS = 10;

async function measureIn({ name, title }: Host, version: string): Promise<Row> {
  const file = "hostpack.config.ts";
  const config = {
    [file]: `import { ${name} } from "hostpack/${name}";\n${exampleFile(file).replace("server:", `boxes: [${name}], server:`)}`,
  };
  const unguarded = built(labKit({ ...config, "hooks/guard.ts": undefined }));
  const guarded = built(labKit(config));
  const samples = await interleave(
    SESSIONS,
    {
      none: () => timeSteps(name, unguarded, false),
      guard: () => timeSteps(name, guarded, true),
      empty: () => Array.from({ length: 10 }, () => timeNode([EMPTY_SCRIPT])),
    },
    { warmUp: false },
  );
  const none = median(samples.none.flat());
  const added = median(samples.guard.flat()) - none;
  const empty = median(samples.empty.flat());
  return {
    measure: `What a guard adds to a call in ${title} ${version}, once warm`,
    seen: `${milliseconds(added)} against ${milliseconds(empty)}, on a call of ${milliseconds(none)}`,
    value: added / empty,
    unit: "x empty",
    atMost: 0.1,
  };
}

/** A row for each host that loads a plugin as a module, and for each of its major versions. */
export async function measureInProcessHook(): Promise<Row[]> {
  installHosts();
  const rows: Row[] = [];
  for (const host of BUILT_IN_HOSTS.all.filter(({ adapter }) => adapter.entry)) {
    rows.push(await measureIn(host, host.testedVersion));
    for (const { testedVersion } of host.laterMajors ?? []) {
      const major = Number.parseInt(testedVersion, 10);
      process.env[binaryVariable(host.name)] = process.env[binaryVariable(`${host.name}${major}`)];
      rows.push(await measureIn(host, testedVersion));
    }
  }
  return rows;
}
