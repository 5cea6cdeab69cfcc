import { expect, test, vi } from 'vitest'
import { revisitQueue } from '../../../src/hosts/server/revisits.js'

test('a revisit with a delay keeps nobody waiting, and is stored when that is over', async () => {
  const enqueue = vi.fn<() => Promise<boolean>>(async () => true)
  let resolve = () => {}
  const promise = new Promise<void>((done) => (resolve = done))
  const clock = { now: () => 0, sleep: () => promise }
  const revisit = revisitQueue({ store: { enqueue }, clock, log: console, signal: new AbortController().signal })
  await revisit({ number: 1, delay: 5000 }, { owner: 'acme', name: 'ship' }, 1)
  expect(enqueue).not.toHaveBeenCalled()
  resolve()
  await promise
  expect(enqueue).toHaveBeenCalledWith(expect.objectContaining({ orderingKey: 'acme/ship#1' }))
})
