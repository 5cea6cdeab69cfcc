import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import type { Json } from './model.js'
import type { Repository } from './repository.js'
import type { Sandbox } from './sandbox.js'

export const ACTIONS = 'github-actions[bot]'

export interface Trigger {
  readonly name: string
  readonly payload: Json
}

export interface StepResult {
  readonly code: number | null
  readonly log: string
  readonly summary: string
  readonly result: unknown
  readonly requests: readonly string[]
}

/** The first event that `act` raises, as a workflow would be given it. */
export function triggerOf(sandbox: Sandbox, act: () => unknown): Trigger {
  const raised: Trigger[] = []
  const { webhooks } = sandbox
  const raise = webhooks.raise.bind(webhooks)
  webhooks.raise = (name, _orderingKey, payload) => void raised.push({ name, payload: structuredClone(payload()) })
  act()
  webhooks.raise = raise
  if (!raised[0]) throw new Error('that raised no event')
  return raised[0]
}

/** Runs an Action's bundle as one step of a job, as a runner does. */
export async function runStep(
  sandbox: Sandbox,
  repo: Repository,
  bundle: string,
  { name, payload }: Trigger,
  env: Record<string, string> = {},
): Promise<StepResult> {
  const directory = mkdtempSync(join(sandbox.directory, 'job-'))
  const file = (base: string, content = ''): string => {
    writeFileSync(join(directory, base), content)
    return join(directory, base)
  }
  const [output, summary, from] = [file('output'), file('summary'), sandbox.requests.length]
  const child = spawn(process.execPath, [bundle], {
    cwd: directory,
    env: {
      GITHUB_API_URL: sandbox.url,
      GITHUB_REPOSITORY: repo.fullName,
      GITHUB_EVENT_NAME: name,
      GITHUB_EVENT_PATH: file('event.json', JSON.stringify(payload)),
      GITHUB_OUTPUT: output,
      GITHUB_STEP_SUMMARY: summary,
      INPUT_TOKEN: sandbox.cliEnv(ACTIONS).GITHUB_TOKEN,
      PLIMSOLL_WRITES_PER_MINUTE: '0',
      ...env,
    },
  })
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')])
  return {
    code: child.exitCode,
    log: stdout + stderr,
    summary: readFileSync(summary, 'utf8'),
    result: JSON.parse(readFileSync(output, 'utf8').split('\n')[1] ?? 'null') as unknown,
    requests: sandbox.requests.slice(from).map(({ call }) => call),
  }
}
