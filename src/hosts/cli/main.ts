#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8'

const isCheck = process.argv[2] === 'check'

// Left alone, V8 lets answers already read pile up to four times the live heap before it collects them.
// What `check` parses stays alive to the end, so it gets even less slack.
setFlagsFromString(`--heap-growing-percent=${isCheck ? 5 : 50}`)
// Most checks end before optimized code would repay the time that it takes to compile.
if (isCheck) setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up --interrupt-budget=500000')

// `plimsoll … | head` closes the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

const { runCli } = await (isCheck ? import('./check-program.js') : import('./program.js'))
process.exitCode = await runCli(process.argv.slice(2), process)
