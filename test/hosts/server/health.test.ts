import { expect, test } from 'vitest'
import { Health } from '../../../src/hosts/server/health.js'
import { fakeClock } from '../../support/clock.js'

test('a store that never answers is down, which is logged once, and probes that overlap ask once', async () => {
  let asked = 0
  const logged: object[] = []
  const note = (fields) => logged.push(fields)
  const store = { status: () => new Promise<never>(() => asked++) }
  const health = new Health(store, fakeClock(), { info: note, warn: note, error: note })

  const answers = [...(await Promise.all([health.readiness(), health.readiness()])), await health.readiness()]
  expect(answers.map(({ status }) => status)).toEqual([503, 503, 503])
  expect([asked, logged]).toEqual([2, [{ error: 'no answer in 3 s' }]])
})
