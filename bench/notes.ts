import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { type Landing, landMany } from '../sandbox/long-history.js'
import { Sandbox } from '../sandbox/sandbox.js'
import { type Figure, timed } from './figure.js'
import { BUILT_CLI } from './rig.js'

const METHODS = ['merge', 'squash', 'squash', 'rebase', 'push'] as const
const MAX_GROWTH = 12

function landing(index: number): Landing {
  const body = `${'Some words on why. '.repeat(20)}\n\n\`\`\`release-note\nAdds \`--flag-${index}\`.\n\`\`\``
  return { method: METHODS[index % METHODS.length] ?? 'push', title: `Change ${index}`, body }
}

async function notesOf(size: number, smaller?: readonly Figure[]): Promise<Figure[]> {
  const sandbox = await Sandbox.start()
  try {
    const repo = sandbox.createRepository('acme/ship', { files: { '.github/plimsoll.yml': 'compatibility: false' } })
    const from = repo.git.resolve('main') ?? ''
    const landings = Array.from({ length: size }, (_, index) => landing(index))
    landMany(repo, landings)
    const commits = repo.git.log(`${from}..main`).length
    const pulls = landings.filter(({ method }) => method !== 'push').length

    let printed = ''
    const run = async (...source: string[]): Promise<void> => {
      const args = [BUILT_CLI, 'notes', ...source, '--from', from, '--to', 'main']
      const options = { env: { PATH: process.env.PATH, ...sandbox.cliEnv('ana') }, maxBuffer: Number.POSITIVE_INFINITY }
      printed = (await promisify(execFile)(process.execPath, args, options)).stdout
    }
    const inClone = await timed(() => run('-C', repo.git.directory))
    sandbox.network.latencyMs = 20
    const onGitHub = await timed(() => run(repo.fullName))

    const listed = printed.split('\n').filter((line) => line.startsWith('- '))
    const wrong = Math.max(size, listed.length) - listed.filter((line, at) => line.includes(`-${at}\``)).length
    const of = `${commits.toLocaleString('en')} commits, ${pulls.toLocaleString('en')} pulls:`
    const time = (name: string, value: number): Figure => {
      const before = smaller?.find((figure) => figure.name.endsWith(name))
      return { name: `${of} ${name}`, value, unit: 'ms', budget: before && before.value * MAX_GROWTH }
    }
    const budget = 10 + commits / 100 + pulls / 100
    return [
      { name: `${of} wrong`, value: wrong, unit: 'items', budget: 0 },
      { name: `${of} reads`, value: sandbox.requests.length, unit: 'requests', budget },
      time('by the API', onGitHub),
      time('in a clone', inClone),
    ]
  } finally {
    await sandbox.stop()
  }
}

/** The built command line, without upgrade risks, on a history of merges, squashes, rebases and pushes. */
export async function notes(): Promise<Figure[]> {
  const small = await notesOf(1000)
  return [...small, ...(await notesOf(10_000, small))]
}
