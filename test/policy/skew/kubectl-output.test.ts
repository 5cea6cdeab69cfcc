import fc from 'fast-check'
import { expect, test } from 'vitest'
import { checkSkew } from '../../../src/policy/index.js'
import { kubectlOutputsIn, versionsOf } from '../../../src/policy/skew/kubectl-output.js'
import { KUBECTL_FORMS } from '../../support/kubectl.js'

const { short, old, json, yaml } = KUBECTL_FORMS
const PAIR = short('v1.2.0', 'v1.9.0')

test('every form gives back its versions, however it was saved', () => {
  const suffix = fc.constantFrom('', '-eks-1552ad0', '-gke.1008000', '+k3s1', '-alpha.0.12+0a1b2c-dirty', '+vmware.1')
  const version = fc.tuple(fc.nat(40), fc.nat(20), suffix).map(([minor, patch, rest]) => `v1.${minor}.${patch}${rest}`)
  const saved = fc.constantFrom<(text: string) => string>(
    (text) => text,
    (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    (text) => text.replaceAll('\n', ' '),
    (text) => text.replaceAll(' ', '\u00a0'),
    (text) => `$ kubectl version\nWARNING: This version information is deprecated.\n${text.replace(/^/gm, '    ')}`,
  )
  fc.assert(
    fc.property(
      fc.constantFrom(...Object.values(KUBECTL_FORMS)),
      version,
      version,
      saved,
      (form, client, server, save) => {
        const outputs = kubectlOutputsIn(save(form(client, server)))
        expect(outputs).toEqual([{ client, server }])
        expect(() => checkSkew(versionsOf(outputs[0]!))).not.toThrow()
      },
    ),
  )
})

test.each([
  ['a client alone', 'Client Version: v1.30.0\nThe connection to the server localhost:8080 was refused'],
  ['a server alone', 'Server Version: v1.30.0'],
  ['a client without a version', yaml('v1.2.0', 'v1.9.0').replace(/ {2}gitVersion.*\n/, '')],
  ['a build from source', old('v0.0.0-master', 'v1.30.0')],
  ['oc', 'Client Version: 4.12.0\nServer Version: 4.14.3\nKubernetes Version: v1.27.6'],
  ['Docker', 'Client version: 1.7.1\nServer Version: 1.13.1'],
  ['virtctl', old('v1.1.0', 'v1.4.0').replace(/Major:"1", Minor:"\d\+", /g, '')],
  ['another program', `$ cmctl version --short\n${PAIR}`],
  ['a plugin', `me@box:~$ kubectl cert-manager version\r\n${json('v1.2.0', 'v1.9.0')}`],
  ['parts far apart', `Client Version: v1.2.0\n${'words '.repeat(500)}\nServer Version: v1.9.0`],
])('%s is not taken for a pair', (_name, text) => {
  expect(kubectlOutputsIn(text)).toEqual([])
})

test.each([
  '$ k version',
  '$ sudo k3s kubectl version',
  '$ microk8s.kubectl version',
  '$ minikube kubectl -- version',
  '$ ./kubectl --context prod version --short',
  '$ helm version\nv3.15.0\nand kubectl:',
  'Client Version: v1.30.0',
])('output after %j is read', (before) => {
  expect(kubectlOutputsIn(`${before}\n${PAIR}`)).toEqual([{ client: 'v1.2.0', server: 'v1.9.0' }])
})

test('two outputs are kept apart', () => {
  expect(kubectlOutputsIn(short('v1.20.0', 'v1.20.1') + json('v1.30.0', 'v1.30.1'))).toEqual([
    { client: 'v1.20.0', server: 'v1.20.1' },
    { client: 'v1.30.0', server: 'v1.30.1' },
  ])
})

test.each(['clientVersion:', 'Client Version: version.Info{Major:', '$ ', ' ', '$ a version '])(
  'a comment full of %j holds nothing',
  (unit) => {
    expect(kubectlOutputsIn(unit.repeat(65_536 / unit.length))).toEqual([])
  },
)
