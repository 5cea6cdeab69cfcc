import fc from 'fast-check'
import { expect, test } from 'vitest'
import { HOUR, MINUTE } from '../../src/core/clock.js'
import { OutdatedError } from '../../src/core/errors.js'
import { BulkPacer, Pacer } from '../../src/github/client/pacer.js'
import { fakeClock } from '../support/clock.js'

function pacers(writesPerMinute: number) {
  const clock = fakeClock()
  const commands = new Pacer(writesPerMinute, clock)
  return { clock, commands, bulk: new BulkPacer(commands, clock) }
}

test('no hour holds 400 bulk writes, whatever the rate and the size of a batch', async () => {
  const staysUnder = async (rate: number, batch: number) => {
    const { clock, bulk } = pacers(rate)
    const written: number[] = []
    while (written.length < 900) {
      for (let left = await bulk.reserve(batch); left > 0; left--) {
        clock.advance(500)
        await bulk.take()
        written.push(clock.now())
      }
    }
    expect(Math.min(...written.slice(399).map((at, index) => at - written[index]))).toBeGreaterThanOrEqual(HOUR)
  }
  await fc.assert(fc.asyncProperty(fc.integer({ min: 1, max: 600 }), fc.integer({ min: 1, max: 30 }), staysUnder), {
    numRuns: 30,
  })
})

test('bulk work leaves half of the bucket to commands, and waits while they use it', async () => {
  const { clock, commands, bulk } = pacers(60)
  expect(await bulk.reserve(100)).toBe(30)
  for (let write = 0; write < 30; write++) await commands.take()
  expect(clock.slept).toEqual([])
  await bulk.reserve(2)
  expect(clock.slept).toEqual([32_000])
})

test('a rate of 0 lifts both limits', async () => {
  const { clock, bulk } = pacers(0)
  for (let write = 0; write < 1000; write++) await bulk.take()
  expect([await bulk.reserve(500), clock.slept]).toEqual([500, []])
})

test('a reservation that has grown old is refused', async () => {
  const { clock, bulk } = pacers(60)
  await bulk.reserve(2)
  clock.advance(MINUTE)
  await expect(bulk.take()).rejects.toThrow(OutdatedError)
})
