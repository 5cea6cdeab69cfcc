import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { SECOND } from '../../core/clock.js'
import { messageOf, UsageError } from '../../core/errors.js'
import type { Log } from '../../core/log.js'

export interface Answer {
  readonly status: number
  readonly text: string
}

/** By method and path, such as `GET /healthz`. */
export type Routes = Readonly<Record<string, (request: IncomingMessage) => Promise<Answer>>>

export interface Listener {
  readonly url: string
  close(): Promise<void>
}

export async function listen(routes: Routes, port: number, host: string | undefined, log: Log): Promise<Listener> {
  async function answer(request: IncomingMessage): Promise<Answer> {
    const method = request.method === 'HEAD' ? 'GET' : request.method
    const route = routes[`${method} ${request.url?.split('?')[0]}`]
    try {
      return (await route?.(request)) ?? { status: 404, text: 'Not found.' }
    } catch (error) {
      log.error({ error: messageOf(error) }, 'a request failed')
      return { status: 500, text: 'That could not be handled. The log says why.' }
    }
  }

  const timeouts = { headersTimeout: 10 * SECOND, requestTimeout: 30 * SECOND, connectionsCheckingInterval: SECOND }
  const server = createServer(timeouts, (request, response) => {
    void answer(request).then(({ status, text }) => {
      // The unread rest of a refused body is not worth receiving.
      const headers = { 'content-type': 'text/plain; charset=utf-8', ...(status >= 400 && { connection: 'close' }) }
      response.writeHead(status, headers).end(`${text}\n`)
    })
  })
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new UsageError(`cannot listen on this HOST and PORT: ${messageOf(error)}`)
  })

  const address = server.address() as AddressInfo
  return {
    url: `http://${host?.includes(':') ? `[${host}]` : (host ?? 'localhost')}:${address.port}`,
    async close() {
      await once(server.close(), 'close')
    },
  }
}
