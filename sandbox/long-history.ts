import { execFileSync } from 'node:child_process'
import type { MergeMethod } from './merges.js'
import type { Pull } from './pull.js'
import type { Repository } from './repository.js'

export interface Landing {
  /** A push is a commit with no pull request. */
  readonly method: MergeMethod | 'push'
  readonly title: string
  readonly body: string
}

const COMMITS_IN_A_PULL = 3

/**
 * Lands many changes on `main`, none of which touches a file, in one run of git. Merging them one by one would take
 * minutes. The pull requests can be read, but not acted on.
 */
export function landMany(repo: Repository, landings: readonly Landing[]): void {
  const start = repo.git.resolve('main') ?? ''
  const model = repo.openPull('ana', { title: 'The model', head: start })
  const script: string[] = []
  const now = Math.floor(repo.world.now() / 1000)
  const commit = (message: string, parent: string, merged?: string): string => {
    const mark = script.length + 1
    const head = `commit refs/heads/main\nmark :${mark}\ncommitter ana <ana@example.com> ${now + mark} +0000`
    const parents = `from ${parent}\n${merged ? `merge ${merged}\n` : ''}`
    script.push(`${head}\ndata ${Buffer.byteLength(message)}\n${message}\n${parents}\nget-mark :${mark}\n`)
    return `:${mark}`
  }

  let tip = start
  let number = model.number
  const pulls = landings.flatMap(({ method, title, body }) => {
    const [first, base] = [script.length, tip]
    if (method !== 'push') number++
    if (method === 'push') tip = commit(`${title}\n\n${body}`, tip)
    else if (method === 'squash') tip = commit(`${title} (#${number})\n\n${body}`, tip)
    else for (let step = 1; step <= COMMITS_IN_A_PULL; step++) tip = commit(`${title}, step ${step}`, tip)
    if (method === 'merge')
      tip = commit(`Merge pull request #${number} from ana/work\n\n${title}\n\n${body}`, base, tip)
    return method === 'push' ? [] : [{ fields: { number, title, body }, first, end: script.length }]
  })

  const env = { PATH: process.env.PATH, GIT_DIR: repo.git.directory }
  const options = { env, input: script.join(''), encoding: 'utf8', maxBuffer: Number.POSITIVE_INFINITY } as const
  const shas = execFileSync('git', ['fast-import', '--quiet', '--force'], options).split('\n')
  for (const { fields, first, end } of pulls) {
    const merged = { state: 'closed', mergeSha: shas[end - 1], headSha: shas[end - 1], landed: shas.slice(first, end) }
    repo.items.push(Object.assign(Object.create(model) as Pull, fields, merged))
  }
}
