import type { HookCodec, HostName } from "@hostpack/core";
import { codec as claude } from "./claude/codec";
import { codec as codex } from "./codex/codec";
import { codec as copilot } from "./copilot/codec";

export const HOOK_CODECS: Record<HostName, HookCodec> = { claude, codex, copilot };
