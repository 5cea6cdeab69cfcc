// oxlint-disable-next-line no-restricted-imports -- It loads the parser's own code, as an import would.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'

/** The Action's bundle has no packages beside it, so there `scripts/embed-wasm.ts` replaces this module. */
export const bytes: Uint8Array = readFileSync(
  createRequire(import.meta.url).resolve('web-tree-sitter/web-tree-sitter.wasm'),
)
