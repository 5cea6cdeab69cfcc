import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { messageOf, UsageError } from '../core/errors.js'

/** Git ran, and failed. */
class GitFailure extends UsageError {
  constructor(
    message: string,
    readonly exitCode: number | null,
  ) {
    super(message)
  }
}

/** A partial clone fetches a missing object unasked. The second variable stops a git too old for the first. */
const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' }

/** Runs read-only git commands on one repository, without a shell or the network. */
export class Git {
  private constructor(
    private readonly gitDirectory: string,
    readonly isBare: boolean,
    readonly isShallow: boolean,
  ) {}

  /** `directory` is anywhere in a work tree, or a bare repository. */
  static async open(directory: string): Promise<Git> {
    const answer = await run([
      '-C',
      directory,
      'rev-parse',
      '--is-bare-repository',
      '--is-shallow-repository',
      '--absolute-git-dir',
    ]).catch((error: unknown) => {
      throw new UsageError(`cannot read a repository at ${directory}: ${messageOf(error)}`)
    })
    const [isBare, isShallow, ...path] = answer.toString().slice(0, -1).split('\n')
    return new Git(path.join('\n'), isBare === 'true', isShallow === 'true')
  }

  /** Runs in the git directory, since in a subdirectory of the work tree git sees only what is under it. */
  bytes(args: readonly string[], inputLines: readonly string[] = []): Promise<Buffer> {
    return run(['-C', this.gitDirectory, '--git-dir=.', ...args], inputLines.map((line) => `${line}\n`).join(''))
  }

  /** The output's records: its lines, or what NULs end if the command has `-z`. */
  async records(args: readonly string[], inputLines?: readonly string[]): Promise<string[]> {
    const output = await this.bytes(args, inputLines)
    return output
      .toString()
      .split(args.includes('-z') ? '\0' : '\n')
      .slice(0, -1)
  }

  /** The first line, or undefined if the command exits 1, which is how git says "none". */
  async lookUp(args: readonly string[]): Promise<string | undefined> {
    try {
      return (await this.records(args))[0]
    } catch (error) {
      if (error instanceof GitFailure && error.exitCode === 1) return undefined
      throw error
    }
  }
}

async function run(args: readonly string[], input = ''): Promise<Buffer> {
  const child = spawn('git', args, { env: { ...process.env, ...OFFLINE } })
  // A git that stops reading has failed, and its exit code says so.
  child.stdin.on('error', () => {}).end(input)
  const [output, complaint]: [Buffer[], Buffer[]] = [[], []]
  child.stdout.on('data', (chunk: Buffer) => output.push(chunk))
  child.stderr.on('data', (chunk: Buffer) => complaint.push(chunk))
  await once(child, 'close').catch((error: unknown) => {
    throw new UsageError(`git could not be run: ${messageOf(error)}`)
  })
  if (child.exitCode === 0) return Buffer.concat(output)
  const cause = Buffer.concat(complaint)
    .toString()
    .trim()
    .replace(/^(fatal|error): /gm, '')
  throw new GitFailure(cause || `git ended with ${child.exitCode ?? child.signalCode}`, child.exitCode)
}
