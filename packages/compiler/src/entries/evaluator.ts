import { serveJobs } from "../load/evaluator/evaluate-modules";

void serveJobs();
