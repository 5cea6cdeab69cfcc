import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { api } from './api.js'
import { type ApiRequest, describeRequest } from './exchange.js'
import { Hub } from './hub.js'
import { APP, type Json, type Login } from './model.js'
import { Network } from './network.js'
import { Traffic } from './traffic.js'
import { Webhooks } from './webhooks.js'

const TIMEOUT_MS = 20_000
const POLL_MS = 10

export interface LoggedRequest {
  readonly kind: ApiRequest['kind']
  /** As in `POST /repos/acme/ship/issues/1/labels`. */
  readonly call: string
  readonly status: number
}

/** A small, stateful GitHub on loopback. */
export class Sandbox extends Hub {
  readonly network = new Network()
  readonly requests: LoggedRequest[] = []
  readonly #unsupported: string[] = []
  readonly #answer = this.network.around(api(this, (message) => this.#unsupported.push(message)))
  readonly #server = createServer((request, response) => {
    this.traffic.track(this.#serve(request, response)).catch(() => response.destroy())
  })

  private constructor(private readonly traffic: Traffic) {
    super(mkdtempSync(join(tmpdir(), 'plimsoll-sandbox-')), new Webhooks(traffic))
  }

  static async start(): Promise<Sandbox> {
    const sandbox = new Sandbox(new Traffic())
    await once(sandbox.#server.listen(0, '127.0.0.1'), 'listening')
    return sandbox
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`
  }

  /** No request or webhook is under way. */
  get idle(): boolean {
    return this.traffic.idle
  }

  /** The variables for a server that runs as this sandbox's App. Its database goes when the sandbox stops. */
  serverEnv(): Record<string, string> {
    return {
      APP_ID: String(APP.id),
      PRIVATE_KEY: this.credentials.privateKey,
      WEBHOOK_SECRET: this.webhooks.secret,
      GITHUB_API_URL: this.url,
      HOST: '127.0.0.1',
      PORT: '0',
      DATABASE_URL: `file:${join(this.directory, 'plimsoll.db')}`,
    }
  }

  /** The variables for the command line, run with that login's token. */
  cliEnv(login: Login): Record<string, string> {
    return { GITHUB_API_URL: this.url, GITHUB_TOKEN: this.credentials.issue({ login }) }
  }

  /** Starts sending webhooks to the server at that address. */
  deliverTo(serverUrl: string): void {
    this.webhooks.url = new URL('/api/github/webhooks', serverUrl).href
  }

  /** Resolves with the condition's first truthy value. Rejects at once if Plimsoll made a call that is not held here. */
  async until<T>(condition: () => T): Promise<NonNullable<T>> {
    const deadline = performance.now() + TIMEOUT_MS
    for (;;) {
      this.#throwIfUnsupported()
      const value = condition()
      if (value) return value
      if (performance.now() > deadline) {
        const recent = this.requests.slice(-10).map(({ call, status }) => `\n  ${status} ${call}`)
        throw new Error(`Gave up waiting for ${condition.toString()}\nThe last requests:${recent.join('') || ' none'}`)
      }
      await this.traffic.changesWithin(POLL_MS)
    }
  }

  /**
   * Waits until no request or webhook is under way, and none has been for `quietMs`. A server acknowledges before it
   * works, so from here a stretch of silence is the only sign that it is done.
   */
  async quiet(quietMs = 0): Promise<void> {
    do await this.until(() => this.idle)
    while (await this.traffic.changesWithin(quietMs))
  }

  /** Rejects if there was a call that the sandbox could not answer, so that none goes unnoticed. */
  async stop(): Promise<void> {
    this.webhooks.url = undefined
    this.#server.close().closeAllConnections()
    await once(this.#server, 'close')
    rmSync(this.directory, { recursive: true, force: true })
    this.#throwIfUnsupported()
  }

  #throwIfUnsupported(): void {
    if (this.#unsupported.length > 0) throw new Error(this.#unsupported.splice(0).join('\n'))
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const request = await readRequest(incoming, this.url)
    const { status, headers, body, json } = await this.#answer(request)
    this.requests.push({ kind: request.kind, call: describeRequest(request), status })
    response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', ...headers })
    response.end(json ?? JSON.stringify(body))
  }
}

async function readRequest(incoming: IncomingMessage, origin: string): Promise<ApiRequest> {
  const { method = 'GET', headers } = incoming
  const url = new URL(incoming.url ?? '/', origin)
  const reads = method === 'GET' || url.pathname === '/graphql'
  return {
    method,
    url,
    kind: /^\/app(\/|$)|^\/repos\/[^/]+\/[^/]+\/installation$/.test(url.pathname) ? 'auth' : reads ? 'read' : 'write',
    token: headers.authorization?.split(' ')[1] ?? '',
    body: JSON.parse((await text(incoming)) || '{}') as Json,
  }
}
