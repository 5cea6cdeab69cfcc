import { execFile, execFileSync } from 'node:child_process'
import { promisify } from 'node:util'
import { type Landing, landMany } from '../sandbox/long-history.js'
import { Sandbox } from '../sandbox/sandbox.js'
import { type Figure, timed } from './figure.js'
import { BUILT_CLI } from './rig.js'

const METHODS = ['merge', 'squash', 'squash', 'rebase', 'push'] as const
const TYPES = ['fix', 'chore', 'feat']
const TAGS = 2000
const MAX_GROWTH = 12
const EXTRA_READS = 3

function landing(index: number): Landing {
  const title = `${TYPES[index % TYPES.length]}: change ${index}`
  return { method: METHODS[index % METHODS.length] ?? 'push', title, body: 'Some words on why. '.repeat(20) }
}

async function releaseOf(size: number, smaller?: readonly Figure[]): Promise<Figure[]> {
  const sandbox = await Sandbox.start()
  try {
    const repo = sandbox.createRepository('acme/ship', { milestones: ['v1.200'], labels: ['release-blocker'] })
    // 200 lines of ten patches, each line on a commit of its own.
    landMany(
      repo,
      Array.from({ length: TAGS / 10 }, (_, line): Landing => ({ ...landing(line), method: 'push' })),
    )
    const lines = execFileSync('git', ['-C', repo.git.directory, 'rev-list', '--reverse', `-${TAGS / 10}`, 'main'])
    const commits = lines.toString().trim().split('\n')
    const input = commits
      .flatMap((commit, line) => Array.from({ length: 10 }, (_, at) => `create refs/tags/v1.${line}.${at} ${commit}\n`))
      .join('')
    execFileSync('git', ['-C', repo.git.directory, 'update-ref', '--stdin'], { input })
    landMany(
      repo,
      Array.from({ length: size }, (_, index) => landing(index)),
    )

    async function run(...args: string[]): Promise<{ stdout: string; reads: number; time: number }> {
      const [from, env] = [sandbox.requests.length, { PATH: process.env.PATH, ...sandbox.cliEnv('ana') }]
      let stdout = ''
      const time = await timed(async () => {
        const options = { env, maxBuffer: Number.POSITIVE_INFINITY }
        ;({ stdout } = await promisify(execFile)(process.execPath, [BUILT_CLI, ...args], options))
      })
      return { stdout, reads: sandbox.requests.length - from, time }
    }
    const notes = await run('notes', repo.fullName, '--from', 'v1.199.9', '--to', 'main')
    const burndown = await run('burndown', repo.fullName, '--milestone', 'v1.200')
    const inClone = await run('release', '-C', repo.git.directory)
    sandbox.network.latencyMs = 20
    const onGitHub = await run('release', repo.fullName)

    const of = `${size.toLocaleString('en')} changes:`
    const time = (name: string, value: number): Figure => {
      const before = smaller?.find((figure) => figure.name.endsWith(name))
      return { name: `${of} ${name}`, value, unit: 'ms', budget: before && before.value * MAX_GROWTH }
    }
    const wrong = [inClone, onGitHub].filter(({ stdout }) => !stdout.startsWith('# `v1.200.0`')).length
    const budget = notes.reads + burndown.reads + EXTRA_READS
    return [
      { name: `${of} wrong`, value: wrong, unit: 'items', budget: 0 },
      { name: `${of} reads`, value: onGitHub.reads, unit: 'requests', budget },
      time('by the API', onGitHub.time),
      time('in a clone', inClone.time),
    ]
  } finally {
    await sandbox.stop()
  }
}

/** The built command line with no flags, among 2,000 tags. Its reads are set against those of `notes` and `burndown`. */
export async function release(): Promise<Figure[]> {
  const small = await releaseOf(300)
  return [...small, ...(await releaseOf(3000, small))]
}
