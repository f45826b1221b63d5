#!/usr/bin/env node
process.argv.splice(2, 0, "init");
import("../dist/hostpack/bin/hostpack.js");
