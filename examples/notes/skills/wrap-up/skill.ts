import { defineSkill, md } from "hostpack";
import forget from "../../tools/forget";
import recall from "../../tools/recall";
import remember from "../../tools/remember";

export default defineSkill({
  description: "Saves what this session learned as notes for the next. Use when the user wraps up or hands over work.",
  evals: {
    shouldFire: ["Let's wrap up for today.", "Before I go, save what we learned for next time."],
    shouldNotFire: ["Wrap this function in a try block.", "Write the release notes for 2.0."],
  },
  body: md`
    1. List the existing notes with ${recall}.
    2. Delete each that this session proved wrong with ${forget}.
    3. Save each new decision, trap or unfinished task with ${remember}. Leave out what the code or its history already says.
    4. Tell the user what you saved and what you deleted.
  `,
});
