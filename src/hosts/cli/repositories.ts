import type { BulkRepository } from '../../core/backlog.js'
import { systemClock } from '../../core/clock.js'
import { failuresByCause, GitHubError, RateLimitLow, type RepositoryFailure, UsageError } from '../../core/errors.js'
import { fullName, type Repo } from '../../core/item.js'
import { count, oneLine, printableJson } from '../../core/text.js'
import { Gateway } from '../../github/gateway.js'
import { listRepositoriesOf } from '../../github/read/owner.js'
import { type Environment, writesPerMinute } from '../shared/environment.js'
import { withRemedy } from '../shared/remedy.js'
import { createClient, parseRepository, requiredToken } from '../shared/repository.js'
import { type ProgressBar, progressBar } from './progress.js'
import { EXIT, type ExitCode, InvalidConfigError, type Terminal } from './terminal.js'

/** How a command reaches GitHub. All of its repositories share the caches, the rate limit and the pace of writes. */
export interface Source {
  readonly gateway: Gateway
  readonly list: (owner: string) => Promise<Repo[]>
}

export function withToken(
  env: Environment,
  stopsAtLimit: boolean,
): Source & { readonly open: (repo: Repo) => BulkRepository } {
  const client = createClient(requiredToken(env), env)
  const gateway = new Gateway(writesPerMinute(env), systemClock, undefined, { stopsAtLimit })
  return {
    gateway,
    list: (owner) => listRepositoriesOf(gateway.connect(client), owner),
    open: (repo) => gateway.openInBulk(client, repo),
  }
}

export interface Target {
  readonly repo: Repo
  /** False if only an `OWNER/*` brought it in. */
  readonly isNamed: boolean
  readonly bar: Pick<ProgressBar, 'update'>
}

/** What the arguments ask for: a repository, or with no name all of an owner's. */
export type Selection = readonly { readonly owner: string; readonly name?: string }[]

export function parseSelection(names: readonly string[]): Selection {
  return names.map((argument) => {
    const owner = /^([\w-]+)\/\*$/.exec(argument)?.[1]
    if (owner !== undefined) return { owner }
    if (!argument.includes('*')) return parseRepository(argument)
    throw new UsageError(`"${argument}" is not a repository: a * stands only for a whole name, as in OWNER/*`)
  })
}

export function isSingle(selection: Selection): boolean {
  return selection.length === 1 && selection[0]?.name !== undefined
}

/**
 * Works on each repository in turn, since GitHub asks for one request at a time. Resolves with those that failed,
 * after naming them on stderr. If only one was named, what stops it stops the command.
 */
export async function forEachRepository(
  { env, stderr }: Terminal,
  selection: Selection,
  { gateway, list }: Source,
  work: (target: Target, clearBar: () => void) => Promise<void>,
): Promise<RepositoryFailure[]> {
  const failed: RepositoryFailure[] = []
  function fail(repository: string, error: unknown): void {
    if (!(error instanceof GitHubError || error instanceof UsageError || error instanceof InvalidConfigError))
      throw error
    failed.push({ repository, message: error instanceof GitHubError ? withRemedy(error, env) : error.message })
  }

  const targets = new Map<string, Omit<Target, 'bar'>>()
  for (const { owner, name } of selection) {
    const isNamed = name !== undefined
    try {
      for (const repo of isNamed ? [{ owner, name }] : await list(owner)) {
        const key = fullName(repo).toLowerCase()
        if (isNamed || !targets.has(key)) targets.set(key, { repo, isNamed })
      }
    } catch (error) {
      if (selection.length === 1 && !(error instanceof RateLimitLow)) throw error
      fail(`${owner}/*`, error)
    }
  }

  const bar = progressBar(stderr)
  try {
    for (const [done, target] of [...targets.values()].entries()) {
      const name = fullName(target.repo)
      const update = (): void => bar.update({ phase: name, done, total: targets.size })
      try {
        if (!isSingle(selection)) update()
        if (!(await gateway.hasRateLimitToSpare(target.repo))) throw new RateLimitLow()
        await work({ ...target, bar: isSingle(selection) ? bar : { update } }, () => bar.stop())
      } catch (error) {
        if (isSingle(selection) && !(error instanceof RateLimitLow)) throw error
        fail(name, error)
      }
    }
  } finally {
    bar.stop()
  }
  for (const [cause, names] of failuresByCause(failed)) stderr.write(`${names.join(', ')}: ${oneLine(cause)}\n`)
  return failed
}

/** A command's result for one repository. */
export interface Outcome {
  /** Without it, nothing goes to stdout. */
  readonly output?: { readonly json: object; readonly text: string }
  /** For stderr, a line each. */
  readonly notes?: readonly string[]
  /** Whether it makes the exit code 1. */
  readonly isNegative: boolean
}

interface Printing {
  /** With `none`, the caller prints the results. */
  readonly format: 'text' | 'markdown' | 'json' | 'none'
  /** Why a repository may be skipped, to follow "Skipped 3, where". */
  readonly skipReason?: string
}

export interface Tally {
  readonly exitCode: ExitCode
  readonly failed: readonly RepositoryFailure[]
  readonly skipped: readonly string[]
}

/**
 * Prints one repository's result bare, and those of several under their names. Text comes as each one ends, so that a
 * run which is cut short has said what it did. `work` resolves with undefined to skip a repository.
 */
export async function printEach(
  terminal: Terminal,
  selection: Selection,
  source: Source,
  { format, skipReason }: Printing,
  work: (target: Target) => Promise<Outcome | undefined>,
): Promise<Tally> {
  const { stdout, stderr } = terminal
  const isBare = isSingle(selection)
  const printJson = (value: object): void => void stdout.write(printableJson(value))
  const [repositories, skipped, negative]: [object[], string[], string[]] = [[], [], []]

  const failed = await forEachRepository(terminal, selection, source, async (target, clearBar) => {
    const [repository, outcome] = [fullName(target.repo), await work(target)]
    if (!outcome) return void skipped.push(repository)
    const { output, notes = [], isNegative } = outcome
    clearBar()
    if (output) repositories.push({ repository, ...output.json })
    if (output && format === 'json' && isBare) printJson(output.json)
    if (output && (format === 'text' || format === 'markdown')) {
      const heading = format === 'text' ? `== ${repository} ==\n` : `# \`${repository}\`\n\n`
      stdout.write(isBare ? `${output.text}\n` : `${heading}${output.text}\n\n`)
    }
    for (const line of notes) stderr.write(`${isBare ? '' : `${repository}: `}${line}\n`)
    if (isNegative) negative.push(repository)
  })

  if (!isBare && format === 'json') printJson({ repositories, skipped, failed })
  if (!isBare && (format === 'text' || format === 'markdown')) {
    const sentences = [
      `Went through ${count(repositories.length, 'repository', 'repositories')}.`,
      skipped.length > 0 && `Skipped ${skipped.length}, where ${skipReason}.`,
      failed.length > 0 && `Failed: ${failed.map(({ repository }) => repository).join(', ')}.`,
    ]
    stdout.write(`${sentences.filter(Boolean).join(' ')}\n`)
  }
  return { exitCode: failed.length + negative.length > 0 ? EXIT.no : EXIT.ok, failed, skipped }
}
