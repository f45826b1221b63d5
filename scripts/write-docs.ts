import fs from "node:fs";
import { GENERATED_PAGES, regenerate } from "./docs/generated";

for (const [file, generate] of Object.entries(GENERATED_PAGES)) {
  fs.writeFileSync(file, regenerate(fs.readFileSync(file, "utf8"), generate));
}
