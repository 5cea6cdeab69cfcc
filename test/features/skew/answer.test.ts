import fc from 'fast-check'
import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { DEFAULT_CONFIG } from '../../../src/config/schema.js'
import { skewAnswer } from '../../../src/features/skew/command.js'
import { validConfig } from '../../support/config.js'

test.each([
  'kube-apiserver=1.30 kubelet=1.27',
  'kube-apiserver=1.30 kube-apiserver=1.28 kubelet=1.29 kubectl=1.30',
  'kube-apiserver=1.27 kubelet=1.26 kube-proxy=1.26 --upgrade-to 1.28',
  'kube-apiserver=1.30 kubelet=1.31 --upgrade-to=1.32',
  'kube-apiserver=1.30 kubelet=1.30 --upgrade-to 1.30',
])('answers %s', (args) => {
  expect(skewAnswer(args, DEFAULT_CONFIG).answer).toMatchSnapshot()
})

test('reads versions as people type them', () => {
  const { answer } = skewAnswer('`Kube-APIServer = V1.30.2`, `kubelet=1.27.x`', DEFAULT_CONFIG)
  expect(answer).toBe('These versions are supported together.')
})

test.each([
  ['', 'Name some versions'],
  ['1.30', 'Write `1.30` as NAME=VERSION'],
  ['@everyone=1.30', 'There is no component `@everyone`.'],
  ['kube-apiserver=1.30 --upgrade-to', '`--upgrade-to` needs a version'],
])('%j is a problem', (args, problem) => {
  expect(skewAnswer(args, DEFAULT_CONFIG)).toEqual({ problem: expect.stringContaining(problem) })
})

test("knows the project's own components, and Kubernetes' even with checks off", () => {
  const config = validConfig('compatibility: { components: [{ name: agent, against: hub, older: 2 }] }')
  expect(skewAnswer('hub=4.5 agent=4.2', config).answer).toContain('which supports `agent` 4.3 to 4.5.')
  expect(skewAnswer('kubectl=1.30 kube-apiserver=1.30', validConfig('compatibility: false')).answer).toBeDefined()
})

test("users' text never leaves a code span or starts a line", () => {
  const markdown = new MarkdownIt({ html: true })
  const piece = fc.constantFrom(
    '@ada',
    '\n/close',
    '`',
    '<b>',
    '=',
    ' ',
    'kubelet=',
    'kube-apiserver=1.3 ',
    '--upgrade-to ',
  )
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const { answer, problem } = skewAnswer(pieces.join(''), DEFAULT_CONFIG)
      const text = answer ?? problem!
      expect(text).not.toMatch(/^\s*\//m)
      expect(markdown.render(text).replace(/<code>.*?<\/code>/g, '')).not.toMatch(/@|<b>|close/)
    }),
  )
})
