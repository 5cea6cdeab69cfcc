import { chmodSync, writeFileSync } from 'node:fs'
import { embeddedWasm, WASM_FOLDER } from './embed-wasm.js'

chmodSync('dist/hosts/cli/main.js', 0o755)
// The runtime stays with its package, since it must match the version that is installed.
writeFileSync(`dist/${WASM_FOLDER}/grammar.js`, embeddedWasm('grammar'))
