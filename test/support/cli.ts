import { Readable, Writable } from 'node:stream'
import { runCli } from '../../src/hosts/cli/program.js'

/** Runs the command line in this process, with only the given environment. */
export async function plimsoll(args: string[], { env = {}, input = '' } = {}) {
  const written = { stdout: '', stderr: '' }
  const into = (name: keyof typeof written) =>
    new Writable({
      write(chunk, _encoding, done) {
        written[name] += chunk
        done()
      },
    })
  const code = await runCli(args, {
    env: { GITHUB_API_URL: process.env.GITHUB_API_URL, ...env },
    stdin: Readable.from([input]),
    stdout: into('stdout'),
    stderr: into('stderr'),
  })
  return { code, ...written }
}
