import { Writable } from 'node:stream'
import { inertInLogs, jsonInertInLogs } from '../../core/text.js'
import type { Output, Terminal } from './terminal.js'

/** A terminal on which nothing that a command prints can be obeyed by a workflow's runner. Commands write whole lines. */
export function inertTerminal(terminal: Terminal, printsJson: () => boolean): Terminal {
  const { env, stdout, stderr, step } = terminal
  return {
    env,
    step,
    // Node opens it on first use.
    get stdin() {
      return terminal.stdin
    },
    stdout: filtered(stdout, (text) => (printsJson() ? jsonInertInLogs(text) : inertInLogs(text))),
    stderr: filtered(stderr, inertInLogs),
  }
}

function filtered(output: Output, filter: (text: string) => string): Output {
  const stream = new Writable({
    decodeStrings: false,
    write(chunk: string | Buffer, _encoding, done) {
      output.write(filter(chunk.toString()))
      done()
    },
  })
  return Object.assign(stream, { isTTY: output.isTTY, columns: output.columns })
}
