// Run from the project's root, so that the site's few scripts are checked too.
import js from '@eslint/js';
import globals from 'globals';

export default [
  {ignores: ['dist*/', 'target/', '**/test-results/']},
  js.configs.recommended,
  {rules: {eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error'}},
  // Tests run in Node and hand functions to the page.
  {files: ['tests/**/*.mjs'], languageOptions: {globals: {...globals.node, ...globals.browser}}},
  // Playwright reads a fixture's needs from its first parameter, which must be a pattern even if it is empty.
  {files: ['tests/**/*.mjs'], rules: {'no-empty-pattern': ['error', {allowObjectPatternsAsParameters: true}]}},
  {files: ['{web,public}/**/*.js'], languageOptions: {sourceType: 'script', globals: {...globals.browser, ...globals.serviceworker}}},
];
