import { describe } from "vitest";
import { posixCases } from "./shell-cases";

describe.skipIf(process.platform === "win32").each(["/bin/sh", "/bin/bash"])("%s", posixCases);
