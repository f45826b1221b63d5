import { evaluateModules } from "../load/evaluator/evaluate-modules";

void evaluateModules();
