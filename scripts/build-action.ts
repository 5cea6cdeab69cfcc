import { build } from 'esbuild'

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
  // The CommonJS packages inside still call `require` for Node's own modules.
  banner: { js: "import { createRequire } from 'node:module'; const require = createRequire(import.meta.url);" },
})
