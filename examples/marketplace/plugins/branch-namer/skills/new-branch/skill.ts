import { defineSkill, md } from "hostpack";
import { RULE } from "../../../../shared/branches";
import nameBranch from "../../tools/name-branch";

export default defineSkill({
  description: "Starts a git branch with a name that fits the team's rule. Use when the user begins new work.",
  body: md`
    ${RULE}
    Get the name from ${nameBranch}, then create the branch with \`git switch -c\`.
  `,
});
