import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'

const FILES = {
  grammar: 'tree-sitter-python/tree-sitter-python.wasm',
  runtime: 'web-tree-sitter/web-tree-sitter.wasm',
}

/** Where the modules that read those files are, under `src/` and `dist/`. */
export const WASM_FOLDER = 'policy/rules/api/python/wasm'

/** A module to stand in for one of them: it holds the file itself, under its licence. */
export function embeddedWasm(name: keyof typeof FILES): string {
  const file = new URL(`../node_modules/${FILES[name]}`, import.meta.url)
  return `/*! ${FILES[name]}\n\n${readFileSync(new URL('LICENSE', file), 'utf8')}*/
import { gunzipSync } from 'node:zlib'
export const bytes = gunzipSync(Buffer.from('${gzipSync(readFileSync(file)).toString('base64')}', 'base64'))
`
}
