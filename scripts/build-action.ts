import { build } from 'esbuild'
import { embeddedWasm, WASM_FOLDER } from './embed-wasm.js'

await build({
  entryPoints: ['src/hosts/action/main.ts'],
  outfile: process.argv[2] ?? 'dist/action/index.mjs',
  bundle: true,
  minify: true,
  keepNames: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  legalComments: 'eof',
  plugins: [
    {
      name: 'embed-wasm',
      setup(bundler) {
        for (const name of ['grammar', 'runtime'] as const) {
          const filter = new RegExp(`${WASM_FOLDER}/${name}\\.ts$`.replaceAll('/', '.'))
          bundler.onLoad({ filter }, () => ({ contents: embeddedWasm(name) }))
        }
      },
    },
  ],
  // The CommonJS packages inside still call `require` for Node's own modules.
  banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
})
