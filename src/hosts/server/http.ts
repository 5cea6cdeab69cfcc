import { once } from 'node:events'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { SECOND } from '../../core/clock.js'
import { messageOf, UsageError } from '../../core/errors.js'
import type { Log } from '../../core/log.js'

export interface HttpResponse {
  readonly status: number
  readonly text: string
  /** Plain text unless given. */
  readonly type?: string
}

/** By method and path, such as `GET /healthz`. */
export type Routes = Readonly<Record<string, (request: IncomingMessage) => Promise<HttpResponse>>>

export interface Listener {
  readonly url: string
  /** Cuts off whoever has not finished within a moment. */
  close(): Promise<void>
}

const TIMEOUTS = {
  headersTimeout: 10 * SECOND,
  requestTimeout: 30 * SECOND,
  // Longer than a load balancer's usual minute, or it would send a webhook down a connection that we are closing.
  keepAliveTimeout: 65 * SECOND,
  connectionsCheckingInterval: SECOND,
  closingGrace: SECOND,
}

export async function listen(
  routes: Routes,
  port: number,
  host: string | undefined,
  log: Log,
  { closingGrace, ...timeouts } = TIMEOUTS,
): Promise<Listener> {
  async function answer(request: IncomingMessage): Promise<HttpResponse> {
    const method = request.method === 'HEAD' ? 'GET' : request.method
    const route = routes[`${method} ${request.url?.split('?')[0]}`]
    try {
      return (await route?.(request)) ?? { status: 404, text: 'Not found.' }
    } catch (error) {
      const fields = { id: request.headers['x-github-delivery'], error: messageOf(error) }
      if (request.errored) log.warn(fields, 'a request was cut off, or its sender was too slow')
      else log.error(fields, 'a request failed')
      return { status: 500, text: 'That could not be handled. The log says why.' }
    }
  }

  const server = createServer(timeouts, (request, response) => {
    void answer(request).then(({ status, text, type = 'text/plain; charset=utf-8' }) => {
      // The unread rest of a refused body is not worth receiving.
      const isLast = status >= 400 || !server.listening
      const headers = { 'content-type': type, ...(isLast && { connection: 'close' }) }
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
      // Node stops enforcing its timeouts on closing, so one silent connection would keep the process for ever.
      const cutOff = setTimeout(() => server.closeAllConnections(), closingGrace)
      await once(server.close(), 'close')
      clearTimeout(cutOff)
    },
  }
}
