// oxlint-disable-next-line no-restricted-imports -- It loads the parser's own code, as an import would.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'

/** Its package has an install script, so users never get it: in each build `scripts/embed-wasm.ts` replaces this module. */
export const bytes: Uint8Array = readFileSync(
  createRequire(import.meta.url).resolve('tree-sitter-python/tree-sitter-python.wasm'),
)
