import { rmSync } from 'node:fs'
import { PassThrough, Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { BOT } from '../sandbox/model.js'
import type { Repository } from '../sandbox/repository.js'
import { Sandbox } from '../sandbox/sandbox.js'
import { runCli } from '../src/hosts/cli/program.js'
import { startServer } from '../src/hosts/server/server.js'
import { ActivityLog } from './activity-log.js'
import { PROJECT, SEED } from './project.js'

const QUIET_MS = 250

export interface Demo {
  readonly sandbox: Sandbox
  readonly repo: Repository
  /** Waits for the bot to finish, prints what is new, and says whether the bot did anything. */
  readonly printActivity: () => Promise<boolean>
  /** Runs the real command line with the bot's token, and resolves with what it printed. */
  readonly plimsoll: (...args: string[]) => Promise<string>
}

/** Runs `play` with the real server connected to a sandbox, and then clears both away. */
export async function withDemo(play: (demo: Demo) => Promise<void>): Promise<void> {
  const sandbox = await Sandbox.start()
  // Ctrl-C and a closed pipe skip the `finally` below.
  process.once('exit', () => rmSync(sandbox.directory, { recursive: true, force: true }))
  const repo = sandbox.createRepository(PROJECT, SEED)
  repo.tag('maya', 'v1.12.0')
  const activity = new ActivityLog(repo)
  const server = await startServer({ ...sandbox.serverEnv(), LOG_LEVEL: 'error', PLIMSOLL_WRITES_PER_MINUTE: '0' })
  sandbox.deliverTo(server.url)

  async function printActivity(): Promise<boolean> {
    await sandbox.quiet(QUIET_MS)
    return activity.printNew()
  }

  async function plimsoll(...args: string[]): Promise<string> {
    const output = new PassThrough()
    const printed = text(output)
    const code = await runCli(args, {
      env: sandbox.cliEnv(BOT),
      stdin: Readable.from([]),
      stdout: output,
      stderr: output,
    })
    output.end()
    if (code !== 0) throw new Error(`plimsoll ${args.join(' ')} exited ${code}:\n${await printed}`)
    return printed
  }

  try {
    await play({ sandbox, repo, printActivity, plimsoll })
  } finally {
    await server.stop()
    await sandbox.stop()
  }
}
