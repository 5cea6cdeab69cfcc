import { randomUUID } from 'node:crypto'
import pg from 'pg'
import type { Repository } from '../../sandbox/repository.js'
import { Sandbox } from '../../sandbox/sandbox.js'
import { BUILT_CLI } from '../rig.js'
import { ServerProcess } from '../server-process.js'
import { REPOSITORY } from './script.js'

export interface Deployment {
  readonly replicas: number
  /** A PostgreSQL server on which a database may be created. Without it, the embedded store. */
  readonly postgres?: string
}

export interface Fleet {
  readonly sandbox: Sandbox
  readonly repo: Repository
  /** Starts one more server on the fleet's database, and sends the webhooks to it once it listens. */
  readonly start: () => Promise<ServerProcess>
}

/** A new sandbox and an empty database. Afterwards both are gone, with every server that was started. */
export async function withFleet<T>({ postgres }: Deployment, measure: (fleet: Fleet) => Promise<T>): Promise<T> {
  const database = postgres === undefined ? undefined : await createDatabase(postgres)
  const sandbox = await Sandbox.start()
  sandbox.network.latencyMs = 20
  const env = {
    ...sandbox.serverEnv(),
    ...(database && { DATABASE_URL: database.url }),
    PLIMSOLL_WRITES_PER_MINUTE: '0',
    LOG_LEVEL: 'fatal',
  }
  const servers: ServerProcess[] = []
  async function start(): Promise<ServerProcess> {
    const server = await ServerProcess.launch([BUILT_CLI, 'serve'], env)
    servers.push(server)
    // A real server keeps its address, so a lone one hears its redeliveries from the moment that it listens.
    if (servers.every((other) => other === server || other.hasExited)) sandbox.deliverTo(server.url)
    await server.listening()
    sandbox.deliverTo(server.url)
    return server
  }
  try {
    return await measure({ sandbox, repo: sandbox.createRepository('acme/ship', REPOSITORY), start })
  } finally {
    await Promise.all(servers.map((server) => server.stop('SIGKILL')))
    await database?.drop()
    await sandbox.stop()
  }
}

async function createDatabase(server: string): Promise<{ url: string; drop: () => Promise<void> }> {
  const name = `plimsoll_bench_${randomUUID().replaceAll('-', '')}`
  const admin = new pg.Client(server)
  await admin.connect()
  await admin.query(`CREATE DATABASE ${name}`)
  const url = new URL(server)
  url.pathname = name
  return {
    url: url.href,
    async drop() {
      await admin.query(`DROP DATABASE ${name} WITH (FORCE)`)
      await admin.end()
    },
  }
}
