import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { plimsoll } from '../../support/cli.js'
import { KUBECTL_FORMS } from '../../support/kubectl.js'
import { emptyDirectory } from '../../support/repository.js'

const skew = (args: string, input = '') => plimsoll(['skew', ...args.split(' ')], { input })
const { short } = KUBECTL_FORMS

function configFile(content: string) {
  const file = join(emptyDirectory(), 'plimsoll.yml')
  writeFileSync(file, content)
  return file
}

test('a supported mix exits 0', async () => {
  expect(await skew('kube-apiserver=1.28 kubelet=1.25')).toEqual({
    code: 0,
    stdout: 'These versions are supported together.\n',
    stderr: '',
  })
})

test('reads kubectl output beside further versions, and exits 1', async () => {
  const { code, stdout } = await skew('- kubelet=1.29 --format json', short('v1.28.0', 'v1.28.9+k3s1'))
  const message = '`kubelet` 1.29 is 1 minor newer than `kube-apiserver` 1.28, which supports `kubelet` 1.25 to 1.28.'
  expect([code, JSON.parse(stdout)]).toEqual([1, { supported: false, violations: [{ component: 'kubelet', message }] }])
})

test('--upgrade-to adds steps to the JSON', async () => {
  const { stdout } = await skew('kube-apiserver=1.28 --upgrade-to v1.29.3 --format json')
  expect(JSON.parse(stdout).steps).toEqual([
    {
      components: ['kube-apiserver'],
      from: '1.28',
      to: '1.29',
      message: 'Upgrade `kube-apiserver` from 1.28 to 1.29.',
    },
  ])
})

test.each([
  ['kubelet=1.30', '', 'nothing to compare'],
  ['kubelet', '', 'as NAME=VERSION'],
  ['\u001b[2J=1.30', '', 'There is no component `[2J`'],
  ['-', 'Client Version: v1.30.0\n', 'Did kubectl reach the cluster?'],
  ['-', short('v1.30.0', 'v1.30.0') + short('v1.30.0', 'v1.20.0'), 'one at a time'],
  ['-', ' '.repeat(2 ** 20 + 1), 'over the limit of 1 MB'],
  ['a=1.1 --config /no/such/file', '', 'cannot read /no/such/file'],
])('%j is a usage error (%#)', async (args, input, message) => {
  expect(await skew(args, input)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) })
})

test("--config declares the project's components", async () => {
  const file = configFile('compatibility:\n  components:\n    - { name: agent, against: hub, older: 1 }\n')
  expect((await skew(`hub=2.10 agent=2.9 --config ${file}`)).code).toBe(0)
  expect((await skew(`hub=2.10 agent=2.8 --config ${file}`)).code).toBe(1)
})

test.each([
  ['{ name: agent, against: hub, older: -1 }', 'components[0].older'],
  ['{ name: my agent, against: hub }', 'must be one word'],
  ['{ name: hub, against: hub, newer: 1 }', 'no meaning between replicas'],
])('the component %s stops it', async (component, problem) => {
  const file = configFile(`compatibility: { components: [${component}] }`)
  const result = await skew(`hub=1.1 hub=1.1 --config ${file}`)
  expect(result).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(problem) })
})
