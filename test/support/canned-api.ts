import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { afterAll, beforeAll } from 'vitest'

/** For the answers that the sandbox never gives. Text is sent as a web page. */
export function useCannedApi() {
  const api = {
    env: { GITHUB_TOKEN: 'token', GITHUB_API_URL: '' },
    answer: (_call: string): [status: number, body: unknown] => [404, {}],
  }
  const server = createServer((request, response) => {
    const [status, body] = api.answer(`${request.method} ${request.url?.split('?')[0]}`)
    const isPage = typeof body === 'string'
    response.writeHead(status, { 'content-type': isPage ? 'text/html' : 'application/json', connection: 'close' })
    response.end(isPage ? body : JSON.stringify(body))
  })
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening')
    api.env.GITHUB_API_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  })
  afterAll(() => void server.close())
  return api
}
