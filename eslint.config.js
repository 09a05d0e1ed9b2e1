import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["target", "**/dist", "**/vendor", "**/allure-report"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { files: ["**/*.ts"], extends: [typescript.configs.recommended] },
  // Node scripts also hold functions that they send to a page.
  { ignores: ["examples/**", "runtime/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["examples/**"], languageOptions: { globals: globals.browser } },
  // The page scripts share one scope, so only tsc can tell which names exist.
  {
    files: ["runtime/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
);
