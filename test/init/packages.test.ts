import { expect, test } from 'vitest'
import { configText } from '../../src/init/config-text.js'
import { survey } from '../../src/init/survey.js'
import { validConfig } from '../support/config.js'

const npm = {
  'package.json': '{ "workspaces": ["packages/*"] }',
  'packages/cli/package.json': '{ "name": "@acme/cli" }',
  'packages/web/package.json': '{ "name": "@acme/web" }',
  'packages/site/package.json': '{ "name": "site", "private": true }',
  'packages/web/inner/package.json': '{ "name": "inner" }',
}
const cargo = { 'Cargo.toml': '[workspace]\nmembers = ["core"]', 'core/Cargo.toml': '[package]\nname = "ship-core"' }
const charts = { 'charts/ship/Chart.yaml': 'name: ship', 'charts/ship/charts/db/Chart.yaml': 'name: db' }

test.each([
  [npm, [], ['@acme/cli packages/cli @acme/cli@{version}', '@acme/web packages/web @acme/web@{version}']],
  [npm, ['cli-v1.0.0'], ['@acme/cli packages/cli cli-v{version}']],
  [npm, ['v1.0.0'], []],
  [cargo, ['v0.2.0', 'ship-core-v0.1.0'], ['root . v{version}', 'ship-core core ship-core-v{version}']],
  [charts, [], []],
  [charts, ['ship-1.0.0', 'db-2.0.0'], ['ship charts/ship ship-{version}']],
  [{ 'api/go.mod': 'module a' }, ['api/v0.1.0'], ['api api api/v{version}']],
  [{ ...npm, 'package.json': '{' }, [], []],
])('init proposes the packages of %j with the tags %j', (files, tags, expected) => {
  const config = validConfig(configText(survey({ paths: Object.keys(files), read: (path) => files[path], tags })))
  const packages = Object.entries(config.release?.packages ?? {})
  expect(packages.map(([name, { path, tag }]) => `${name} ${path} ${tag}`)).toEqual(expected)
})
