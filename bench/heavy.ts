import { readFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { Worker } from 'node:worker_threads'
import type { Item } from '../sandbox/item.js'
import type { Figure } from './figure.js'
import { peakMegabytes } from './memory.js'
import { existingIssue, withWarmServer } from './rig.js'
import { crd } from './samples.js'

const [PULLS, CRDS] = [4, 6]
/** Makes a CRD of 4.6 MB. */
const FIELDS = 25_150
/** Under the default pace of writes, so that a command waits for nothing but the server. */
const COMMAND_EVERY_MS = 1500
const TIMEOUT_MS = 600_000
const CHECK = 'plimsoll/compatibility'

/** The sandbox stalls while it serves large files, so a thread of its own sends webhooks and times the answers. */
const SENDER = `
const { parentPort, workerData: { url, secret, body } } = require('node:worker_threads')
const { createHmac, randomUUID } = require('node:crypto')
const signature = 'sha256=' + createHmac('sha256', secret).update(body).digest('hex')
async function send() {
  const headers = { 'x-github-event': 'issue_comment', 'x-github-delivery': randomUUID(), 'x-hub-signature-256': signature }
  const start = performance.now()
  const answer = await fetch(url, { method: 'POST', headers, body }).then((response) => response.text(), String)
  return answer.startsWith('Accepted') ? performance.now() - start : Infinity
}
send().then(() => {
  parentPort.postMessage(0)
  setInterval(() => send().then((ms) => parentPort.postMessage(ms)), 50)
})`

const crds = (fields: number): Record<string, string> =>
  Object.fromEntries(Array.from({ length: CRDS }, (_, n) => [`crds/${n}.yaml`, crd(`kind${n}`, fields)]))

/** Commands, and one small pull request, beside four pull requests that each take a field from six large CRDs. */
export function heavy(): Promise<Figure[]> {
  return withWarmServer(
    async (rig) => {
      const { sandbox, repo, server } = rig
      const { webhooks } = sandbox
      // Stored like any command, and done with once the config has been read.
      existingIssue(rig).comment('maya', 'Which version is this?')
      await rig.settled()
      const workerData = { url: webhooks.url, secret: webhooks.secret, body: webhooks.deliveries.at(-1)?.body }
      const sender = new Worker(SENDER, { eval: true, workerData })
      const acknowledgements: number[] = []
      sender.on('message', (ms: number) => acknowledgements.push(ms))
      while (acknowledgements.length === 0) await delay(50)

      const pulls = Array.from({ length: PULLS }, (_, n) =>
        repo.openPull('ana', { title: `Trim ${n}`, files: { ...crds(FIELDS - 1), [`${n}.txt`]: 'Trimmed' } }),
      )
      const start = performance.now()
      const issues: Item[] = []
      const commanding = (async () => {
        while (pulls.some((pull) => !pull.check(CHECK)) && performance.now() - start < TIMEOUT_MS) {
          const issue = existingIssue(rig)
          issues.push(issue)
          issue.comment('maya', '/priority backlog')
          await delay(COMMAND_EVERY_MS)
        }
        return performance.now() - start
      })()
      await delay(COMMAND_EVERY_MS)
      const small = repo.openPull('ana', { title: 'Trim one', files: { 'crds/small.yaml': crd('small', 9) } })
      const smallStart = performance.now()
      while (!small.check(CHECK) && performance.now() - start < TIMEOUT_MS) await delay(20)
      const smallMs = performance.now() - smallStart
      const heavyMs = await commanding
      await sender.terminate()
      await server.drained(TIMEOUT_MS)

      const status = readFileSync(`/proc/${server.child.pid}/status`, 'utf8')
      const found = pulls.flatMap((pull) => pull.check(CHECK)?.annotations ?? []).length
      const lost = issues.filter(({ labels }) => labels.length === 0).length
      return [
        {
          name: `Slowest of ${acknowledgements.length} acknowledgements`,
          value: Math.max(...acknowledgements),
          unit: 'ms',
          budget: 250,
        },
        { name: `Commands lost, of ${issues.length}`, value: lost, unit: 'items', budget: 0 },
        { name: "The server's peak memory", value: peakMegabytes(status), unit: 'MB', budget: 600 },
        { name: `Removed fields missed, of ${PULLS * CRDS}`, value: PULLS * CRDS - found, unit: 'items', budget: 0 },
        { name: 'Until a small pull request is checked', value: smallMs, unit: 'ms' },
        { name: 'Until all four are', value: heavyMs, unit: 'ms' },
      ]
    },
    { ...crds(FIELDS), 'crds/small.yaml': crd('small', 10) },
  )
}
