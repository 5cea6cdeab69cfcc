import fc from 'fast-check'
import { afterAll, afterEach } from 'vitest'
import { cleanUp } from './support/clean-up.js'

afterEach(cleanUp)

fc.configureGlobal({ seed: 1876 })

// The default API host is the real GitHub, so a test that forgets to name its own must land on a closed port.
process.env.GITHUB_API_URL = 'http://127.0.0.1:9'

// And a library that goes to its own default must fail the test, not reach the network.
const { fetch } = globalThis
globalThis.fetch = (input, options) => {
  const { hostname } = new URL(input instanceof Request ? input.url : input)
  if (hostname !== '127.0.0.1') throw new Error(`tests may only talk to loopback, not ${hostname}`)
  return fetch(input, options)
}
afterAll(() => {
  globalThis.fetch = fetch
})
