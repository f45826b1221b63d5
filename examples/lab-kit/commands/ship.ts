import { defineCommand, md } from "hostpack";
import reviewer from "../agents/reviewer";

export default defineCommand({
  description: "Gets a branch reviewed before it is merged.",
  arguments: ["branch"],
  body: md`Have ${reviewer} review the branch ${md.argument("branch")}, then say whether it is ready to merge.`,
});
