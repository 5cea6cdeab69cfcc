#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8'
import { runCli } from './program.js'

// Left alone, V8 lets answers already read pile up to four times the live heap before it collects them.
// What `check` parses stays alive to the end, so it gets even less slack.
setFlagsFromString(`--heap-growing-percent=${process.argv[2] === 'check' ? 10 : 50}`)

// `plimsoll … | head` closes the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

process.exitCode = await runCli(process.argv.slice(2), process)
