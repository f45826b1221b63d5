import { defineHook, md } from "hostpack";
import stamp from "../tools/stamp";

export default defineHook({
  event: "SessionStart",
  run: () => ({ context: md`The lab kit is loaded. For the time, call ${stamp}.` }),
});
