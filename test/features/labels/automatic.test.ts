import { expect, test } from 'vitest'
import { titleLabels } from '../../../src/features/labels/matching.js'
import { sizeLabel } from '../../../src/features/labels/size.js'
import { startBot } from '../../support/bot.js'

const config = `compatibility: false
labels:
  paths: { area/hull: ["hull/**"], area/deck: ["deck/**"] }
  titles: { kind/bug: [fix], kind/feature: [feat] }`

async function openPull(files: Record<string, string>, text = config, title = 'Caulk') {
  const bot = await startBot({ config: text })
  const pull = bot.repo.openPull('rita', { title, files })
  await bot.deliver()
  const push = async (more: Record<string, string | null>) => {
    pull.push('rita', more)
    await bot.deliver()
    return pull.labelNames
  }
  return { ...bot, pull, push }
}

test.each([
  ['fix: a leak', true],
  ['Fix(hull)!: a leak', true],
  ['[release-2] fix : a leak', true],
  ['fixes: a leak', false],
  ['fix a leak: quickly', false],
  ['docs: fix: a leak', false],
])('the title %j is a fix: %s', (title, isFix) => {
  expect(titleLabels(title, { 'kind/bug': ['fix'] })).toEqual(isFix ? ['kind/bug'] : [])
})

test('sizes change at 10, 30, 100, 500 and 1,000 lines', () => {
  const sizes = [0, 9, 10, 29, 30, 99, 100, 499, 500, 999, 1000].map((changedLines) =>
    sizeLabel([{ path: 'a', status: 'added', changedLines }], '').slice('size/'.length),
  )
  expect(sizes.join(' ')).toBe('XS XS S S M M L L XL XL XXL')
})

test('generated files do not count towards size', () => {
  const files = ['api/a.pb.go', 'api/kept.pb.go'].map((path) => ({ path, status: 'added' as const, changedLines: 60 }))
  expect(sizeLabel(files, '\uFEFF*.pb.go linguist-generated=true\r\n/api/kept.pb.go\t-linguist-generated\r\n')).toBe(
    'size/M',
  )
})

test('labels follow the paths and the title, and come back when they match again', async () => {
  const { pull, push, deliver } = await openPull({ 'hull/a': 'a' }, config, 'fix: a leak')
  expect(pull.labelNames).toEqual(['area/hull', 'kind/bug'])
  expect(await push({ 'hull/a': null, 'deck/a': 'b' })).toEqual(['area/deck', 'kind/bug'])
  expect(await push({ 'hull/b': 'c' })).toEqual(['area/deck', 'area/hull', 'kind/bug'])
  pull.retitle('rita', 'feat: a pump')
  await deliver()
  expect(pull.labelNames).toEqual(['area/deck', 'area/hull', 'kind/feature'])
})

test('what a person took off stays off, by hand or by command', async () => {
  const { pull, push, say } = await openPull({ 'hull/a': 'a', 'deck/a': 'b' })
  pull.removeLabel('tom', 'area/hull')
  await say(pull, 'tom', '/remove-area deck')
  expect(await push({ 'hull/b': 'c', 'deck/b': 'd' })).toEqual([])
})

test('what a person put on stays on, by hand or by command', async () => {
  const { pull, push } = await openPull({ 'a.txt': 'a' })
  pull.addLabel('tom', 'area/hull')
  pull.review('tom', '/area deck')
  pull.editBody('rita', '/kind bug')
  expect(await push({ 'b.txt': 'b' })).toEqual(['area/deck', 'area/hull', 'kind/bug'])
})

test('a label that another bot keeps removing is left off, and the log says why', async () => {
  const { pull, push, logs } = await openPull({ 'hull/a': 'a' })
  const seen = []
  for (const round of [1, 2, 3]) {
    pull.removeLabel('labeler[bot]', 'area/hull')
    seen.push(await push({ 'hull/a': `round ${round}` }))
  }
  expect(seen).toEqual([['area/hull'], ['area/hull'], []])
  expect(logs).toEqual([expect.objectContaining({ label: 'area/hull', msg: expect.stringContaining('another bot') })])
})

test('there is one size at a time, and one set by hand stands', async () => {
  const { pull, push } = await openPull({ a: 'a\n' }, 'labels: { size: true }')
  expect(await push({ b: 'b\n'.repeat(40) })).toEqual(['size/M'])
  pull.removeLabel('maya', 'size/M')
  pull.addLabel('maya', 'size/S')
  expect(await push({ c: 'c\n'.repeat(600) })).toEqual(['size/S'])
})

test('needs-kind follows the kind, however that is set', async () => {
  const { repo, say, deliver } = await startBot({
    config: 'labels: { require: [kind, sig], names: { kind/bug: bug } }',
  })
  const item = repo.openIssue('rita', { title: 'It leaks', body: '/sig engine' })
  await deliver()
  expect(item.labelNames).toEqual(['needs-kind', 'sig/engine'])
  expect(item.timeline.filter((entry: any) => entry.label?.name === 'needs-sig')).toEqual([])
  item.addLabel('maya', 'bug')
  await deliver()
  expect(item.labelNames).toEqual(['bug', 'sig/engine'])
  await say(item, 'rita', '/remove-kind bug')
  expect(item.labelNames).toEqual(['needs-kind', 'sig/engine'])
})

test('a push does not bring back a needs-* label that a person took off', async () => {
  const { pull, push } = await openPull({ a: 'a' }, `${config}\n  require: [kind, area]`, 'fix: a leak')
  expect(pull.labelNames).toEqual(['kind/bug', 'needs-area'])
  pull.removeLabel('maya', 'needs-area')
  expect(await push({ 'hull/a': 'b' })).toEqual(['area/hull', 'kind/bug'])
  expect(await push({ 'hull/a': null })).toEqual(['kind/bug'])
})

test('a command that was refused does not affect a label', async () => {
  const { pull, push } = await openPull(
    { 'docs/a': 'a' },
    'labels: { paths: { docs: "docs/**", area/hull: "docs/**" } }',
  )
  pull.comment('sam', '/label docs')
  pull.comment('stranger[bot]', '/area hull')
  pull.comment('sam', '/area hull\n'.repeat(51))
  expect(await push({ 'docs/a': null, b: 'b' })).toEqual([])
})
