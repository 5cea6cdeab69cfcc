import { expect, test } from 'vitest'
import { configSchema } from '../../../src/config/schema.js'
import { neededLabels } from '../../../src/features/labels/sync.js'
import { commandsFor } from '../../../src/features/registry.js'

function names(settings: object) {
  const config = configSchema.parse(settings)
  return neededLabels(config, commandsFor(config)).map(({ name }) => name)
}

test.each([
  [{}, []],
  [{ compatibility: {} }, ['skew/breaking', 'skew/notice', 'skew/accepted']],
  [{ labels: { size: true } }, ['size/XS', 'size/S', 'size/M', 'size/L', 'size/XL', 'size/XXL']],
  [{ labels: { require: ['kind'], paths: { Docs: ['docs/**'] }, titles: { docs: ['docs'] } } }, ['needs-kind', 'Docs']],
  [{ labels: { names: { 'kind/bug': ['bug', 'defect'] }, titles: { 'kind/bug': ['fix'], defect: ['bug'] } } }, ['bug']],
  [
    { lifecycle: { enabled: true, rottenAfter: false, issues: { waiting: { label: 'more info' } } } },
    ['lifecycle/stale', 'lifecycle/frozen', 'more info'],
  ],
  [{ lifecycle: { enabled: true, issues: false, pulls: false } }, []],
])('with nothing else on, %j needs %j', (config, expected) => {
  expect(names({ commands: false, compatibility: false, ...config })).toEqual(expected)
})

test('a command brings its labels, and those that the config names, unless it is off', () => {
  const found = names({ commands: { priority: false }, labels: { names: { 'area/ui': 'frontend' } } })
  expect(found).toEqual(expect.arrayContaining(['kind/bug', 'help wanted', 'triage/accepted', 'frontend']))
  expect(found.filter((name) => /^(priority|size)\//.test(name))).toEqual([])
})
