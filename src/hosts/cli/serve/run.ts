import { once } from 'node:events'
import { startServer } from '../../server/server.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'

export async function run({ env }: Terminal): Promise<ExitCode> {
  const server = await startServer(env)
  await Promise.race([once(process, 'SIGTERM'), once(process, 'SIGINT')])
  await server.stop()
  return EXIT.ok
}
