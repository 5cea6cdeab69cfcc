import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type Server, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { finished } from 'node:stream/promises'
import { type Clock, HOUR } from '../../../core/clock.js'
import { GitHubError, messageOf, UsageError } from '../../../core/errors.js'
import type { NewApp } from '../../../github/app/registration.js'
import { donePage, formPage, problemPage } from './pages.js'

const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
  'cache-control': 'no-store',
}

export interface Flow {
  readonly port: number
  /** GitHub's page that takes the manifest. */
  readonly formUrl: string
  readonly manifest: object
  readonly clock: Clock
  readonly redeem: (code: string) => Promise<NewApp>
  readonly say: (line: string) => void
}

/** Leads a browser to GitHub and back. Resolves once the App's credentials are saved. */
export async function registerInBrowser({ port, formUrl, manifest, clock, redeem, say }: Flow): Promise<NewApp> {
  const server = await listen(port)
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  // The first page needs it too, or any other user of this machine could read it there.
  const state = randomBytes(16).toString('hex')
  const waiting = new AbortController()

  const registered = new Promise<NewApp>((resolve, reject) => {
    let redeeming: Promise<NewApp> | undefined

    async function answer(query: URLSearchParams, response: ServerResponse): Promise<void> {
      const code = query.get('code')
      if (query.get('state') !== state) {
        return send(response, 403, problemPage('Open the whole address that "plimsoll setup" printed.'))
      }
      if (!code) {
        return send(response, 200, formPage(`${formUrl}?state=${state}`, { ...manifest, redirect_url: `${origin}/` }))
      }
      try {
        // A reload while GitHub is slow must not spend the code twice.
        const app = await (redeeming ??= redeem(code))
        await send(response, 200, donePage(`${app.html_url}/installations/new`))
        resolve(app)
      } catch (error) {
        redeeming = undefined
        const canRetry = error instanceof UsageError || (error instanceof GitHubError && error.isTransient)
        const problem = `${messageOf(error)}${canRetry ? '. Once that is mended, reload the page.' : ''}`
        await send(response, 500, problemPage(problem))
        if (canRetry) say(problem)
        else reject(error)
      }
    }

    server.on('request', (request, response) => {
      answer(new URLSearchParams(request.url?.split('?')[1]), response).catch(reject)
    })
  })
  const expired = clock.sleep(HOUR, waiting.signal).then(() => {
    throw new UsageError('no App came back from GitHub within an hour: run "plimsoll setup" again')
  })

  say(`Open this address in a browser that is signed in to GitHub:\n\n  ${origin}/?state=${state}\n`)
  try {
    return await Promise.race([registered, expired])
  } finally {
    waiting.abort()
    server.close().closeAllConnections()
  }
}

async function listen(port: number): Promise<Server> {
  const server = createServer().listen(port, '127.0.0.1')
  await once(server, 'listening').catch((error: unknown) => {
    throw new UsageError(`port ${port} cannot be used (${messageOf(error)}): choose another with --port`)
  })
  return server
}

async function send(response: ServerResponse, status: number, html: string): Promise<void> {
  // A tab that was closed changes nothing about the App.
  await finished(response.writeHead(status, HEADERS).end(html)).catch(() => {})
}
