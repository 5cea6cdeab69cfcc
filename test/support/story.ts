import Database from 'libsql'
import type { Item } from '../../sandbox/item.js'
import { BOT } from '../../sandbox/model.js'
import type { RepositorySeed } from '../../sandbox/repository.js'
import { Sandbox } from '../../sandbox/sandbox.js'
import { startServer } from '../../src/hosts/server/server.js'
import { afterTest } from './clean-up.js'

interface Setting extends RepositorySeed {
  /** The text of `.github/plimsoll.yml`. */
  config?: string
  env?: Record<string, string>
  /** Fills the repository before the server starts. */
  history?: (repo: ReturnType<Sandbox['createRepository']>, sandbox: Sandbox) => void
}

/**
 * The real server against a sandbox that holds `acme/ship`, where maya may write, tom may triage and everyone else
 * may read. Both stop after the test, which fails if Plimsoll made a call that the sandbox does not hold.
 */
export async function startStory({ config, env, history, ...seed }: Setting = {}) {
  const sandbox = await Sandbox.start()
  afterTest(() => sandbox.stop())
  const repo = sandbox.createRepository('acme/ship', {
    ...seed,
    roles: { maya: 'write', tom: 'triage', ...seed.roles },
    files: { ...(config !== undefined && { '.github/plimsoll.yml': config }), ...seed.files },
  })
  history?.(repo, sandbox)

  const serverEnv: Record<string, string> = {
    ...sandbox.serverEnv(),
    LOG_LEVEL: 'fatal',
    PLIMSOLL_WRITES_PER_MINUTE: '0',
    ...env,
  }
  const server = await startServer(serverEnv)
  afterTest(() => server.stop())
  sandbox.deliverTo(server.url)

  const queue = new Database(serverEnv.DATABASE_URL!.replace(/^file:/, ''))
  afterTest(() => queue.close())
  const waiting = queue.prepare("SELECT id FROM deliveries WHERE state = 'waiting'")
  /** Resolves once the server has dealt with every webhook so far, the echoes of its own writes included. */
  const settled = () => sandbox.until(() => sandbox.idle && waiting.all().length === 0)

  return { sandbox, repo, server, settled }
}

/** What Plimsoll has said on an item. */
export function repliesOn(item: Item): string[] {
  return item.comments.filter(({ by }) => by === BOT).map(({ body }) => body)
}
