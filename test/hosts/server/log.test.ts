import { expect, test } from 'vitest'
import { Sandbox } from '../../../sandbox/sandbox.js'
import { createLog } from '../../../src/hosts/server/log.js'
import { createProbot } from '../../../src/hosts/server/probot.js'
import { readServerSettings } from '../../../src/hosts/server/settings.js'

test("even at trace, Probot's lines name the delivery and hold no payload, request body or credential", async () => {
  const sandbox = await Sandbox.start()
  sandbox.createRepository('acme/ship')
  const lines: string[] = []
  const log = createLog('trace', { write: (line) => lines.push(line) })
  const probot = await createProbot(readServerSettings(sandbox.serverEnv()), log)
  probot.on('issues', ({ octokit }) => octokit.request('POST /repos/acme/ship/issues/9/comments', { body: 'hush' }))

  const payload = { action: 'opened', installation: { id: 1 }, issue: { body: 'hush' } }
  await expect(probot.receive({ id: 'abc', name: 'issues', payload } as never)).rejects.toThrow('Not Found')
  await sandbox.stop()

  expect(lines.map((line) => JSON.parse(line))).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ level: 20, id: 'abc', msg: 'Webhook received' }),
      expect.objectContaining({ level: 50, id: 'abc', msg: expect.stringContaining('Not Found') }),
    ]),
  )
  expect(lines.join('')).not.toMatch(
    new RegExp(`hush|authorization|sandbox_|eyJ|PRIVATE KEY|${sandbox.webhooks.secret}`, 'i'),
  )
})
