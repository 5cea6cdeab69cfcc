import { Octokit } from '@octokit/rest'
import { expect, test } from 'vitest'
import { BOT } from '../../sandbox/model.js'
import { systemClock } from '../../src/core/clock.js'
import { Connection } from '../../src/github/client/connection.js'
import { Pacer } from '../../src/github/client/pacer.js'
import { RateLimit } from '../../src/github/client/rate-limit.js'
import { FileFetcher } from '../../src/github/read/files.js'
import { startBot } from '../support/bot.js'

test('files too long for one answer are sized first, may be refused unloaded, and then come whole', async () => {
  const { sandbox, repo } = await startBot()
  const texts = [...Array.from({ length: 12 }, (_, i) => `${i}é`.padEnd(400_000, 'x')), 'é'.repeat(400_000), 'short']
  const files = Object.fromEntries([...texts, 'a\0b'].map((text, i) => [`${i}.yaml`, text]))
  const { headSha } = repo.openPull('ana', { title: 'Large', files })
  const wanted = [...Object.keys(files), 'absent'].map((path) => ({ commit: headSha, path }))
  const client = new Octokit({ baseUrl: sandbox.url, auth: sandbox.cliEnv(BOT).GITHUB_TOKEN })
  const setting = { pacer: new Pacer(0, systemClock), clock: systemClock, rateLimit: new RateLimit() }
  const connection = new Connection(client, { ...setting, scope: { owner: 'acme', repo: 'ship' } })
  const fetcher = new FileFetcher(connection, { owner: 'acme', name: 'ship' })

  const beforeLoading = (bytes: number) => {
    throw new Error(`refused ${bytes}`)
  }
  await expect(fetcher.read(wanted, { beforeLoading })).rejects.toThrow(`refused ${Buffer.byteLength(texts.join(''))}`)
  expect(sandbox.requests).toHaveLength(2)
  expect(await fetcher.read(wanted)).toEqual([...texts, { unreadable: 'it is not UTF-8 text' }, null])
  // The sizes, three groups and the one that GraphQL would cut short.
  expect(sandbox.requests).toHaveLength(2 + 5)
})
