// npm run bench [-- part ...]. It prints a Markdown table; docs/performance.md has the method.
import os from "node:os";
import { measureBuild, measureLargeBuild, measureMarketplace } from "./build";
import { measureDev } from "./dev";
import { measureInProcessHook } from "./in-process-hook";
import type { Row } from "./measure";
import { measureProcessHook } from "./process-hook";
import { measureResidentHook } from "./resident-hook";
import { measureServer } from "./server";

const PARTS: Record<string, () => Promise<Row[]>> = {
  hook: measureProcessHook,
  resident: measureResidentHook,
  "in-process": measureInProcessHook,
  server: measureServer,
  build: measureBuild,
  large: measureLargeBuild,
  marketplace: measureMarketplace,
  dev: measureDev,
};

function tableLine({ measure, seen, value, unit, atMost, atLeast }: Row): string {
  const target = atMost !== undefined ? `at most ${atMost}` : atLeast !== undefined ? `at least ${atLeast}` : "";
  const isMet = value <= (atMost ?? value) && value >= (atLeast ?? value);
  const digits = unit.startsWith("x") ? 2 : Number(value < 20);
  const result = Number.isNaN(value) ? "not measured" : `${value.toFixed(digits)}${unit}${isMet ? "" : ", **missed**"}`;
  return `| ${measure} | ${result} | ${target} | ${seen} |`;
}

const asked = process.argv.slice(2);
if (!asked.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`Usage: npm run bench [-- ${Object.keys(PARTS).join(" ")}]`);
  process.exit(2);
}

const machine = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, ${os.type()} ${os.arch()}`;
console.log(`Node ${process.versions.node}, ${machine}, load ${os.loadavg()[0]?.toFixed(1)}\n`);
console.log("| Measure | Result | Target | Medians |\n| --- | --- | --- | --- |");
for (const [name, measure] of Object.entries(PARTS)) {
  if (!asked.length || asked.includes(name)) console.log((await measure()).map(tableLine).join("\n"));
}
