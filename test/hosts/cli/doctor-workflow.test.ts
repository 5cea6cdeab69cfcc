import { expect, test } from 'vitest'
import { systemClock } from '../../../src/core/clock.js'
import { Gateway } from '../../../src/github/gateway.js'
import { diagnoseWorkflow } from '../../../src/hosts/cli/doctor/workflow.js'
import { createClient } from '../../../src/hosts/shared/repository.js'
import { useCannedApi } from '../../support/canned-api.js'
import { plimsoll } from '../../support/cli.js'
import { useBacklogs } from '../../support/sweep.js'

const newBacklog = useBacklogs()
const api = useCannedApi()
const { env } = api
const WORKFLOW = '.github/workflows/plimsoll.yml'

test("doctor gives the command for the workflow's own triggers", async () => {
  const { sandbox, repo } = newBacklog()
  repo.push('maya', { [WORKFLOW]: 'on: [pull_request_target, release, "\'; id"]' })
  const { stdout } = await plimsoll(['doctor', repo.fullName], { env: sandbox.cliEnv('maya') })
  expect(stdout).toMatch(/^warning +workflow +Public repositories block pull_request_target/m)
  expect(stdout).toContain(`["pull_request_target","release"]}}]}' | gh api -X POST 'repos/${repo.fullName}/actions/`)
})

const policy = (include: string[], allowed_events: string[], enforcement = 'active') => ({
  enforcement,
  conditions: { workflow_path: { include, exclude: [] } },
  rules: [{ type: 'restrict_action_events', parameters: { allowed_events } }],
})
const BOTH = ['pull_request_target', 'push']

test.each([
  [false, [], /^$/],
  [true, [], /^warning .*None does/],
  [true, [policy(['.github/workflows/other.yml'], BOTH), policy([WORKFLOW], BOTH, 'disabled')], /^warning .*None does/],
  [true, [policy([WORKFLOW], BOTH)], /^ok /],
  [true, [policy([WORKFLOW], BOTH), policy(['~ALL'], ['pull_request_target'])], /^warning .*blocks push in/],
])("doctor reads an administrator's policies: public %s, case %#", async (isPublic, policies, expected) => {
  api.answer = (call) => {
    if (call === 'POST /graphql') {
      const object = { text: `on: [${BOTH.join()}]`, byteSize: 30, isTruncated: false }
      return [200, { data: { repository: { object } } }]
    }
    const listed = policies.map(({ enforcement }, id) => ({ id, enforcement }))
    return [200, call.endsWith('/actions/policies') ? { policies: listed } : policies[Number(call.split('/').pop())]]
  }
  const connection = new Gateway(0, systemClock).connectTo(createClient('token', env), { owner: 'acme', name: 'ship' })
  const access = { isPublic, isAdmin: true, isArchived: false, defaultBranch: 'main', canPush: true }
  const found = await diagnoseWorkflow(connection, access, env)
  expect(found.map(({ status, message }) => `${status} ${message}`).join()).toMatch(expected)
})
