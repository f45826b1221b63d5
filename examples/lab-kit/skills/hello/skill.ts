import { defineSkill, md, ref } from "hostpack";
import stamp from "../../tools/stamp";

export default defineSkill({
  description: 'Greets the user in the house style. Use when the user says "lab hello".',
  evals: { shouldFire: ["lab hello"], shouldNotFire: ["Write a hello world program in C."] },
  body: md`
    Reply with one line that starts with LAB-HELLO, then call ${stamp} and repeat what it returns.
    For a greeting in the terminal, run \`${ref.bin("lab-hello")}\`.
  `,
});
