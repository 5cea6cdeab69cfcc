import fc from 'fast-check'
import { expect, test } from 'vitest'
import { labelsWithType } from '../../../src/config/issue-labels.js'
import { labelsForAnswers } from '../../../src/features/labels/form-answers.js'
import { startBot } from '../../support/bot.js'
import { problemsOf, validConfig } from '../../support/config.js'

const FORMS = { Component: { API: ['api'], CLI: ['cli'], 'API, internal': ['internal'], 'C++ (1.x)': ['cpp'] } }

test.each([
  ['### Component\n\nAPI\n\n### Logs\n\nCLI', ['api']],
  ['\ufeff### component \r\n\r\n api \r\n', ['api']],
  ['### Component\n\nAPI, CLI', ['api', 'cli']],
  ['### Component\n\nAPI, internal, CLI', ['cli', 'internal']],
  ['### Component\n\nC++ (1.x)', ['cpp']],
  ['### Component\n\n- [X] API\n- [ ] CLI\n- [x] API, internal', ['api', 'internal']],
  ['### Component\n\nAPI\n/kind bug\n\nCLI', ['api']],
  ['### Component\n\n<!-- Pick one -->\n\nAPI', ['api']],
  ['### Component\n\n_No response_\n\n### Other\n\nAPI', []],
  ['### Component\n\nNone', []],
  ['### Component\n\nThe API', []],
  ['### Component\n\n```text\nAPI\n```', []],
  ['### Logs\n\n```shell\n### Component\n\nAPI\n```\n\n### Component\n\nCLI', ['cli']],
  ['> ### Component\n>\n> API', []],
  ['<!--\n### Component\n\nAPI\n-->', []],
  ['### Component\n\nCLI\n\n### Notes\n\n### Component\n\nAPI', ['cli']],
])('%j gives %j', (body, labels) => {
  expect(labelsForAnswers(body, FORMS).sort()).toEqual(labels)
})

test('whatever a code block holds, the choices after it are read', () => {
  const noise = fc.array(fc.constantFrom('### Component', '', 'API', '- [x] CLI', '<!--', '~~~', '> a'))
  const property = fc.property(
    noise,
    fc.subarray(['API', 'CLI']),
    fc.constantFrom('\n', '\r\n'),
    (log, chosen, end) => {
      const lines = ['### Logs', '', '```text', ...log, '```', '', '### Component', '', chosen.join(', ') || 'None']
      expect(labelsForAnswers(lines.join(end), FORMS)).toEqual(chosen.map((choice) => choice.toLowerCase()))
    },
  )
  fc.assert(property, { seed: 17 })
})

test.each([
  ['labels:\n  forms:\n    Severity:\n      High: Release-Blocker', '4: labels.forms.Severity.High'],
  ['labels:\n  names: { priority/critical-urgent: P0 }\n  types: { Outage: [kind/bug, p0] }', '3: labels.types.Outage'],
])('a blocker label is refused in %j', (config, place) => {
  expect(problemsOf(config)).toEqual([expect.stringMatching(`${place} names .* blocks a release`)])
})

test.each([
  ['', 'bug', ['kind/bug']],
  ['', 'Task', []],
  ['labels: { types: {} }', 'Bug', []],
  ['labels: { types: { Task: kind/cleanup } }', 'Task', ['kind/cleanup']],
  ['release: { blockers: kind/bug }', 'Bug', []],
])('under %j the type %s stands for %j', (config, type, labels) => {
  expect(labelsWithType({ labels: [], type }, validConfig(config))).toEqual(labels)
})

test("needs-kind follows an issue's type, in whatever order the events come", async () => {
  const { repo, deliver, pending, say } = await startBot({ config: 'labels: { require: kind }' })
  const issue = repo.openIssue('rita', { title: 'It leaks' })
  issue.setType('tom', 'Bug')
  pending.reverse()
  await deliver()
  await say(issue, 'tom', '/remove-kind feature')
  expect(issue.labelNames).toEqual([])
  for (const [type, labels] of [
    [null, ['needs-kind']],
    ['Feature', []],
    ['Task', ['needs-kind']],
  ] as const) {
    issue.setType('tom', type)
    await deliver()
    expect(issue.labelNames).toEqual(labels)
  }
})

test("labels follow a form's answers, but never overrule a person", async () => {
  const forms = '{ Component: { API: area/api, CLI: area/cli, Hull: area/hull, Soon: priority/important-soon } }'
  const { repo, deliver, say } = await startBot({ config: `labels: { require: area, forms: ${forms} }` })
  const issue = repo.openIssue('rita', { title: 'It leaks', body: '### Component\n\nAPI' })
  const answer = async (text: string) => {
    issue.editBody('rita', `### Component\n\n${text}`)
    return [(await deliver()).length > 0, ...issue.labelNames]
  }
  await deliver()
  expect(await answer('API\n\nIt is worse now.')).toEqual([false, 'area/api'])
  expect(await answer('CLI, Hull')).toEqual([true, 'area/cli', 'area/hull'])
  issue.removeLabel('tom', 'area/cli')
  await say(issue, 'tom', '/remove-area hull\n/priority backlog')
  await answer('None')
  expect(await answer('CLI, Hull, API, Soon')).toEqual([true, 'area/api', 'priority/backlog'])
})
