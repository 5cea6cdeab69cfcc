import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { KUBERNETES_COMPONENTS } from '../../../src/policy/data/skew-windows.js'
import { checkSkew, type SkewOptions, type SkewWindow } from '../../../src/policy/index.js'
import { versionsIn } from '../../../src/policy/skew/arguments.js'

const ask = (mix: string, options?: SkewOptions) =>
  checkSkew(versionsIn(mix.replaceAll('api=', 'kube-apiserver=')), options)

const OWN: SkewWindow[] = [
  { name: 'hub', against: 'hub', older: 1 },
  { name: 'Agent', against: 'hub', older: 2 },
  { name: 'autoscaler', against: 'kube-apiserver' },
]

describe('the policy', () => {
  test.each([
    ['api=1.30', 'kube-apiserver', 29, 31],
    ['api=1.26', 'kubelet', 24, 26],
    ['api=1.27', 'kubelet', 25, 27],
    ['api=1.28', 'kubelet', 25, 28],
    ['api=1.30 api=1.29', 'kubelet', 27, 29],
    ['api=1.27', 'kube-proxy', 25, 27],
    ['api=1.28', 'kube-proxy', 25, 28],
    ['api=1.27 kubelet=1.26', 'kube-proxy', 26, 26],
    ['api=1.28 kubelet=1.25', 'kube-proxy', 25, 28],
    ['kubelet=1.30', 'kube-proxy', 27, 33],
    ['kubelet=1.21', 'kube-proxy', 19, 23],
    ['api=1.30', 'kube-controller-manager', 29, 30],
    ['api=1.30', 'kube-scheduler', 29, 30],
    ['api=1.30 api=1.29', 'cloud-controller-manager', 29, 29],
    ['api=1.30', 'kubectl', 29, 31],
    ['api=1.30 api=1.29', 'kubectl', 29, 30],
    ['api=1.30', 'kubeadm', 30, 31],
    ['api=1.30 kube-scheduler=1.29', 'kubeadm', 30, 30],
    ['api=1.30 kube-controller-manager=1.29', 'kubeadm', 30, 30],
    ['kubeadm=1.28', 'kubelet', 27, 28],
    ['kubeadm=1.29', 'kubelet', 26, 29],
    ['hub=1.9', 'agent', 7, 9],
    ['hub=1.9', 'hub', 8, 10],
    ['api=1.30', 'autoscaler', 30, 30],
  ])('with %s, %s may be from 1.%i to 1.%i', (rest, name, oldest, newest) => {
    const minors = Array.from({ length: 40 }, (_, minor) => minor)
    const allowed = minors.filter((minor) => ask(`${rest} ${name}=1.${minor}`, { components: OWN }).supported)
    expect(allowed).toEqual(minors.slice(oldest, newest + 1))
  })

  test.each([
    ['api=1.27 kubelet=1.26 kubelet=1.27 kube-proxy=1.26 kube-proxy=1.27', []],
    ['api=1.27 kubelet=1.26 kubelet=1.27 kube-proxy=1.27', ['kube-proxy']],
    ['api=1.30 kubelet=1.31.0 kubelet=1.31.4 kubectl=1.20', ['kubelet', 'kubectl']],
    ['api=v1.30.2-eks-1552ad0 kubelet=1.28+ kubectl=v1.31.0+k3s1', []],
    ['hub=2.1 agent=1.1', ['agent']],
    ['hub=1.1 hub=2.1', ['hub']],
  ])('%s blames %j', (mix, blamed) => {
    expect(ask(mix, { components: OWN }).violations.map(({ component }) => component)).toEqual(blamed)
  })

  test("a project's window replaces that of Kubernetes for the same pair", () => {
    const components = [{ name: 'kubelet', against: 'kube-apiserver', older: 1 }]
    expect(ask('api=1.30 kubelet=1.28', { components }).violations[0]?.message).toContain('`kubelet` 1.29 to 1.30')
  })

  test.each([
    ['api=1.30 kublet=1.30', undefined, 'Did you mean `kubelet`?'],
    ['apiserver=1.30', undefined, 'Did you mean `kube-apiserver`?'],
    ['agnet=1.30', undefined, 'Did you mean `agent`?'],
    ['constructor=1.30', undefined, 'Use `kubeadm`, `kube-apiserver`,'],
    ['api=1.30 kubelet=banana', undefined, '`kubelet=banana` needs a Kubernetes version'],
    ['api=4.14 kubelet=4.14', undefined, 'needs a Kubernetes version'],
    ['api=1.30', undefined, 'nothing to compare `kube-apiserver` with'],
    ['kubelet=1.30 kubelet=1.20', undefined, 'Add the version of `kube-apiserver`.'],
    ['kubelet=1.30 kube-proxy=1.30 kubectl=1.2', undefined, 'nothing to compare `kubectl` with'],
    [Array.from({ length: 51 }, (_, minor) => `api=1.${minor}`).join(' '), undefined, 'over the limit of 50'],
    ['api=1.30', 'next', '`next` is not a version'],
    ['api=1.30 kubelet=1.27', '1.29', '`kube-apiserver` 1.30 cannot be upgraded to 1.29: it is newer.'],
    ['api=1.30', '2.0', 'another major version'],
    ['api=1.30', '1.310', 'over the limit of 30 minors'],
    ['kubelet=1.30 kube-proxy=1.30', '1.31', 'ordered around `kube-apiserver`'],
    ['api=1.30 kubelet=1.30 hub=1.4 agent=1.4', '1.31', 'numbered apart'],
  ])('a bad question has no answer: %#', (mix, upgradeTo, message) => {
    expect(() => ask(mix, { components: OWN, upgradeTo })).toThrow(message)
  })

  test('a version given as a number is refused', () => {
    expect(() => checkSkew([{ name: 'kubelet', version: 1.3 as any }])).toThrow('needs a Kubernetes version')
  })
})

describe('an upgrade', () => {
  const order = (mix: string, upgradeTo: string) =>
    ask(mix, { components: OWN, upgradeTo }).steps?.map(({ components, to }) => `${components.join('+')} ${to}`)

  test('follows the documented order', () => {
    const mix = KUBERNETES_COMPONENTS.toSorted().map((name) => `${name}=1.29`)
    expect(order(mix.join(' '), '1.30')).toEqual(KUBERNETES_COMPONENTS.map((name) => `${name} 1.30`))
  })

  test.each([
    ['api=1.28', '1.30', ['kube-apiserver 1.29', 'kube-apiserver 1.30']],
    ['api=1.29 api=1.30 kubectl=1.30', '1.30', ['kube-apiserver 1.30']],
    ['api=1.30 kubelet=1.29 kubectl=1.31', '1.30', ['kubelet 1.30']],
    ['api=1.30 autoscaler=1.30', '1.31', ['kube-apiserver+autoscaler 1.31']],
    ['agent=3.1 hub=3.2', '3.3', ['agent 3.2', 'hub 3.3', 'agent 3.3']],
    ['api=1.30 kubelet=1.20', '1.31', []],
  ])('of %s to %s', (mix, target, steps) => {
    expect(order(mix, target)).toEqual(steps)
  })

  /** Takes the steps one instance at a time, and requires every state on the way to be supported. */
  function walk(start: { name: string; minor: number }[], target: number, components: SkewWindow[] = []) {
    const mix = start.map(({ name, minor }) => ({ name, version: `1.${minor}` }))
    const { supported, steps } = checkSkew(mix, { components, upgradeTo: `1.${target}` })
    fc.pre(supported)
    for (const { components: moving, from, to } of steps!) {
      expect(Number(to.slice(2))).toBe(Number(from.slice(2)) + 1)
      const due = mix.filter(({ name, version }) => moving.includes(name) && version === from)
      expect(new Set(due.map(({ name }) => name))).toEqual(new Set(moving))
      for (const instance of due) {
        instance.version = to
        const isSettled = moving.length === 1 || instance === due.at(-1)
        expect(isSettled ? checkSkew(mix, { components }).violations : []).toEqual([])
      }
    }
    expect(mix.map(({ version }) => version)).toEqual(start.map(({ minor }) => `1.${Math.max(minor, target)}`))
  }

  test('of any supported cluster stays supported, and arrives', () => {
    const member = fc.tuple(fc.constantFrom(...KUBERNETES_COMPONENTS), fc.constantFrom(-3, -2, -1, -1, 0, 0, 0, 1))
    const members = fc.array(member, { minLength: 1, maxLength: 7 })
    fc.assert(
      fc.property(fc.integer({ min: 22, max: 31 }), members, fc.integer({ min: 1, max: 5 }), (minor, rest, rise) => {
        const others = rest.map(([name, offset]) => ({ name, minor: minor + offset }))
        walk([{ name: 'kube-apiserver', minor }, ...others], minor + rise)
      }),
      { numRuns: 300 },
    )
  })

  test('under any declared windows stays supported, and arrives', () => {
    const names = ['a', 'b', 'c', 'd']
    const window = fc.record({ older: fc.nat(2), newer: fc.nat(1) })
    const ring = fc
      .tuple(window, window, window, window)
      .map((windows) => windows.map((one, index) => ({ ...one, name: names[index]!, against: names.at(index - 1)! })))
    fc.assert(
      fc.property(ring, fc.array(fc.nat(1), { minLength: 4, maxLength: 4 }), (components, minors) => {
        const start = names.map((name, index) => ({ name, minor: minors[index]! }))
        walk(start, 3, components)
      }),
    )
  })
})
