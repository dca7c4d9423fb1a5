import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["fixtures/", "tests/data/", "**/target/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      // Users' text stays text.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  { files: ["crates/**", "tests/browser/**", "benches/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["crates/**"], languageOptions: { globals: globals.node } },
];
