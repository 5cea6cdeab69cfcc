import { expect, test } from 'vitest'
import { startBot } from '../../support/bot.js'
import { crdFile } from '../../support/schemas.js'

test('a pull request may delete one copy of a CRD, but not the last', async () => {
  const bot = await startBot({ files: { 'chart/widget.yaml': crdFile(''), 'some/where/else.yml': crdFile('') } })
  const one = bot.repo.openPull('rita', { title: 'Tidy', files: { 'chart/widget.yaml': null } })
  const both = bot.repo.openPull('rita', {
    title: 'Drop',
    files: { 'chart/widget.yaml': null, 'some/where/else.yml': null },
  })
  await bot.deliver()
  expect([one, both].map((pull) => pull.labelNames.includes('skew/breaking'))).toEqual([false, true])
  expect(one.check('plimsoll/compatibility')?.conclusion).toBe('success')
})
