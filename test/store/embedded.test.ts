import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from '@jest/globals'
import Database from 'libsql'
import { EmbeddedStore } from '../../src/store/embedded.js'
import { fakeClock } from '../support/clock.js'

const directory = mkdtempSync(join(tmpdir(), 'plimsoll-store-'))
afterAll(() => rmSync(directory, { recursive: true }))

const log = { info() {}, warn() {}, error() {} }
const open = (name: string) => new EmbeddedStore(join(directory, name, 'plimsoll.db'), fakeClock(), log)
const delivery = (id: string, lane = 'acme/ship#1') => ({ id, lane, name: 'issues', payload: '{}', happenedAt: 0 })

function signal() {
  let raise = () => {}
  const raised = new Promise<void>((resolve) => (raise = resolve))
  return { raise, raised }
}

test('one item runs in order, and holds up no other', async () => {
  const store = open('order')
  const [other, last] = [signal(), signal()]
  const finished: string[] = []
  await store.work(async ({ id }) => {
    if (id === 'first') await other.raised
    finished.push(id)
    if (id === 'other') other.raise()
    if (id === 'second') last.raise()
  })
  for (const each of [delivery('first'), delivery('second'), delivery('other', 'acme/ship#2')])
    await store.enqueue(each)
  await last.raised
  await store.close()
  expect(finished).toEqual(['other', 'first', 'second'])
})

test('what was stored is there after a restart: waiting work, seen ids and sweeps', async () => {
  const before = open('restart')
  await before.enqueue(delivery('a'))
  await before.remember('acme/ship', '42')
  await before.close()

  const after = open('restart')
  const handled = await new Promise((resolve) => void after.work(async (each) => resolve(each)))
  expect([handled, await after.enqueue(delivery('a')), await after.recall('Acme/Ship')]).toEqual([
    delivery('a'),
    false,
    '42',
  ])
  await after.close()
})

test('a database from a newer Plimsoll is refused', async () => {
  await open('newer').close()
  new Database(join(directory, 'newer', 'plimsoll.db')).exec('PRAGMA user_version = 99')
  expect(() => open('newer')).toThrow('its schema is version 99')
})
