import { chmodSync, rmSync, writeFileSync } from 'node:fs'
import { build } from 'esbuild'
import { embeddedWasm, WASM_FOLDER } from './embed-wasm.js'

chmodSync('dist/hosts/cli/main.js', 0o755)
// The runtime stays with its package, since it must match the version that is installed.
writeFileSync(`dist/${WASM_FOLDER}/grammar.js`, embeddedWasm('grammar'))

// As deep as `hosts/cli`, whose modules find the package's own files from their URLs.
rmSync('dist/hosts/chunks', { recursive: true, force: true })
await build({
  entryPoints: { 'cli/check-program': 'dist/hosts/cli/check-program.js' },
  outdir: 'dist/hosts',
  chunkNames: 'chunks/[name]-[hash]',
  allowOverwrite: true,
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
})
