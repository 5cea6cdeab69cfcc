import { Octokit } from '@octokit/rest'
import { afterEach, expect, test } from 'vitest'
import { DeliveryLog } from '../../src/github/app/deliveries.js'
import { Gateway } from '../../src/github/gateway.js'
import { fakeClock } from '../support/clock.js'
import { useNock } from '../support/nock.js'

const nock = useNock()

const HOST = 'http://127.0.0.1:9'
afterEach(() => nock.cleanAll())

const open = (clock) => new DeliveryLog(new Gateway(0, clock).connect(new Octokit({ baseUrl: HOST })), clock)
const row = (id: string, day: number, status: number) =>
  `{"id":${id},"guid":"g","event":"issues","redelivery":false,"delivered_at":"2026-06-0${day}T00:00:00Z","status_code":${status}}`

test('it follows cursors only as far as asked, keeps ids exact, and counts no answer as a failure', async () => {
  const headers = (cursor: string) => ({
    'content-type': 'application/json',
    link: `<${HOST}/app/hook/deliveries?cursor=${cursor}>; rel="next"`,
  })
  const api = nock(HOST)
    .get('/app/hook/deliveries?per_page=100')
    .reply(200, `[${row('9007199254740993', 5, 0)},${row('7', 4, 202)}]`, headers('b'))
    .get('/app/hook/deliveries?cursor=b')
    .reply(200, `[${row('6', 3, 503)},${row('5', 1, 503)}]`, headers('c'))
    .post('/app/hook/deliveries/9007199254740993/attempts')
    .reply(202, {})
  const log = open(fakeClock())

  const seen: [string, boolean][] = []
  for await (const { id, succeeded } of log.since(Date.parse('2026-06-02'))) seen.push([id, succeeded])
  await log.redeliver(seen[0]![0])

  expect(seen).toEqual([
    ['9007199254740993', false],
    ['7', true],
    ['6', false],
  ])
  expect(api.isDone()).toBe(true)
})

test('past a burst of 90, asking is paced', async () => {
  nock(HOST).persist().post('/app/hook/deliveries/1/attempts').reply(202, {})
  const clock = fakeClock()
  const log = open(clock)
  for (let i = 0; i < 93; i++) await log.redeliver('1')
  expect(clock.slept.map(Math.round)).toEqual([667, 667, 667])
})
