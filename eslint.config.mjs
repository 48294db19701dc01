import js from "@eslint/js";
import globals from "globals";

export default [
    {ignores: ["build/", "build-*/"]},
    js.configs.recommended,
    {rules: {eqeqeq: "error", "no-var": "error", "prefer-const": "error", "max-len": ["error", 120]}},
    // A page's scripts are joined into one element, so they are not modules.
    {files: ["**/*.js"], languageOptions: {sourceType: "script", globals: globals.browser}},
    {files: ["editors/**/*.js"], languageOptions: {sourceType: "commonjs", globals: globals.node}},
    {files: ["**/*.mjs"], languageOptions: {globals: globals.node}},
];
