import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect, test } from 'vitest'
import { plimsoll } from '../../support/cli.js'
import { attemptsOn, delivery, describeWithPostgres, drained, newDatabase, query } from '../../support/store.js'

const deliveries = (url: string, ...args: string[]) => plimsoll(['deliveries', ...args], { env: { DATABASE_URL: url } })

async function withOneSetAside(kind: 'embedded' | 'postgres') {
  const { url, open } = await newDatabase(kind)
  const store = await open()
  const reason = '::error::no\n\u001b[2Jlabel ##[x]'
  const attempts = await attemptsOn(store, async (_, { isRepeat }) => (isRepeat ? undefined : { setAside: reason }))
  await store.enqueue(delivery('guid'))
  await drained(store)
  return { url, store, attempts }
}

test('lists what was set aside, with its reason made inert', async () => {
  const { url } = await withOneSetAside('embedded')
  expect((await deliveries(url)).stdout.split('\n')).toEqual([
    'guid  2026-06-01T12:00:00Z  acme/ship#1  issues',
    '  :\u200b:error::no [2Jlabel ##\u200b[x]',
    '',
    '1 delivery is set aside. To run one again: plimsoll deliveries --retry ID',
    '',
  ])
  expect(JSON.parse((await deliveries(url, '--format', 'json')).stdout)).toMatchObject({
    deliveries: [{ id: 'guid', event: 'issues', subject: 'acme/ship#1', receivedAt: '2026-06-01T12:00:00.000Z' }],
  })
})

test('retries a delivery once, and answers no for any other id', async () => {
  const { url } = await withOneSetAside('embedded')
  expect(await deliveries(url, '--retry', 'guid')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('is back'),
  })
  const again = await deliveries(url, '--retry', 'guid', '--format', 'json')
  expect([again.code, JSON.parse(again.stdout)]).toEqual([1, { id: 'guid', retried: false }])
  expect((await deliveries(url)).stdout).toBe('No delivery is set aside.\n')
})

test('creates no file', async () => {
  const { url } = await newDatabase('embedded')
  expect(await deliveries(url)).toMatchObject({ code: 2, stderr: expect.stringContaining('there is no such file') })
  expect(existsSync(dirname(url.slice('file:'.length)))).toBe(false)
})

describeWithPostgres('on PostgreSQL', () => {
  test('a running server takes the retry', async () => {
    const { url, store, attempts } = await withOneSetAside('postgres')
    expect((await deliveries(url, '--retry', 'guid')).code).toBe(0)
    await drained(store)
    expect(attempts).toHaveLength(2)
  })

  test('creates no schema', async () => {
    const { url } = await newDatabase('postgres')
    expect(await deliveries(url)).toMatchObject({ code: 2, stderr: expect.stringContaining('no Plimsoll server has') })
    expect(await query(url, "SELECT FROM pg_namespace WHERE nspname LIKE 'plimsoll%'")).toEqual([])
  })
})
