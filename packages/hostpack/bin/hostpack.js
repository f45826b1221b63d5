#!/usr/bin/env node
// An old Node would fail on the rest with a syntax error, so this file keeps to what Node 12 can read.
if (Number.parseInt(process.versions.node, 10) >= 20) import("../dist/cli.js");
else {
  console.error(`error [node-old]
  This is Node ${process.versions.node}, at ${process.execPath}. hostpack, and the hooks, tools and bins that it builds, need 20 or later.
  Put Node 20 or later first on PATH, here and for the hosts.`);
  process.exitCode = 1;
}
