import { expect, test } from 'vitest'
import { cutToFit } from '../../../src/hosts/action/journal.js'

test('a summary that is too long is cut between lines, and says so', () => {
  const line = `- \`[a link](https://example.com) ${'界'.repeat(90)}\``
  expect(cutToFit(line)).toBe(line)

  const cut = cutToFit(`${line}\n`.repeat(5000))
  expect([...new Set(cut.split('\n'))]).toEqual([line, '', "**The rest is too long for a step's summary.**"])
  expect(Buffer.byteLength(cut)).toBeLessThan(2 ** 20)
})
