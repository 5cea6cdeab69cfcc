import fc from 'fast-check'
import type { Browser, Page } from 'playwright-core'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { launchChromium } from '../../../scripts/chromium.js'
import { dateIn, SAMPLE, seriesOf } from '../../../scripts/sample-burndown.js'
import { burndownPage } from '../../../src/features/burndown/page/page.js'
import type { Burndown } from '../../../src/features/burndown/report.js'
import { faintTexts, inChromium, layoutFaults } from '../../support/browser.js'
import { AWKWARD, REPORTS } from '../../support/burndown-pages.js'

const anyChart = fc
  .record({
    days: fc.oneof(fc.integer({ min: 1, max: 60 }), fc.integer({ min: 1, max: 4000 })),
    peak: fc.oneof(fc.nat(6), fc.nat(5000)),
    due: fc.option(fc.oneof(fc.integer({ min: -60, max: 60 }), fc.integer({ min: -5000, max: 5000 }))),
  })
  .map(({ days, peak, due }): Burndown => {
    const counts = Array.from({ length: days }, (_, at) => Math.round(peak * Math.abs(Math.cos(at / 9))))
    return { ...SAMPLE, open: counts[days - 1], series: seriesOf(counts), dueOn: due === null ? null : dateIn(due) }
  })

test('no chart holds a number that is none', () => {
  fc.assert(fc.property(anyChart, (report) => !/NaN|Infinity|undefined/.test(burndownPage(report))))
})

test.each([
  ['usual', 'The peak was 42, on 28 Oct 2026. To finish by 3 Dec 2026, close 1.6 items a day.'],
  ['empty', 'nothing to draw'],
  ['one day', '1 on 24 Nov 2026, the only day so far. There is no due date.'],
  ['overdue', 'Was due 13 Nov 2026'],
  ['long overdue', '← Was due 12 Aug 2023'],
  ['due in decades', 'Due 31 Dec 2099 →'],
  ['years of 1,000 items', '995 more'],
])('the %s page says "%s"', (name, words) => {
  expect(burndownPage(REPORTS[name])).toContain(words)
})

inChromium('in Chromium', () => {
  let browser: Browser
  let page: Page
  const noise: string[] = []
  beforeAll(async () => {
    browser = await launchChromium()
    page = await browser.newPage()
    page.on('request', (request) => noise.push(request.url()))
    page.on('console', (message) => noise.push(message.text()))
  }, 60_000)
  afterAll(() => browser?.close())

  const faultsOf = (report: Burndown) => layoutFaults(page, burndownPage(report))

  test.each(Object.keys(REPORTS))('the %s page fits every screen, and asks for nothing', async (name) => {
    expect([await faultsOf(REPORTS[name]), noise]).toEqual([[], []])
  })

  test('any chart fits every screen', async () => {
    const fits = fc.asyncProperty(anyChart, async (report) => {
      expect(await faultsOf(report)).toEqual([])
    })
    await fc.assert(fits, { numRuns: 15, endOnFailure: true })
  }, 60_000)

  test('the curve, its last point and the due date sit where the axes say', async () => {
    await page.setContent(burndownPage({ ...SAMPLE, open: 2, dueOn: dateIn(3), series: seriesOf([1, 3, 3, 2]) }))
    const box = (selector: string, hasText?: RegExp) =>
      page.locator(selector, { hasText }).evaluate((shape) => shape.getBoundingClientRect().toJSON())
    const middle = async (selector: string, hasText?: RegExp) => {
      const { x, y, width, height } = await box(selector, hasText)
      return { x: x + width / 2, y: y + height / 2 }
    }
    const [point, fill] = [await middle('circle'), await box('.fill')]
    const distances = [
      point.x - (await middle('.day', /^24 Nov$/)).x,
      point.y - (await middle('text[text-anchor=end]', /^2$/)).y,
      fill.left - (await middle('.day', /^21 Nov$/)).x,
      fill.top - (await middle('text[text-anchor=end]', /^3$/)).y,
      fill.right - point.x,
      (await middle('.due line')).x - (await middle('.day', /^27 Nov$/)).x,
    ]
    expect(distances.filter((pixels) => Math.abs(pixels) > 2)).toEqual([])
  })

  test.each([
    ['light', 'rgb(244, 246, 249)'],
    ['dark', 'rgb(13, 19, 27)'],
  ] as const)('in %s, all text has the contrast of WCAG AA', async (colorScheme, background) => {
    await page.emulateMedia({ colorScheme })
    for (const report of [REPORTS.overdue, REPORTS.empty, { ...SAMPLE, blockers: [], unscheduled: [] }]) {
      await page.setContent(burndownPage(report))
      expect(await page.evaluate(faintTexts)).toEqual([])
    }
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(background)
  })

  test('titles stay text, and only addresses on the web become links', async () => {
    await page.setContent(burndownPage(REPORTS.awkward))
    const shown = AWKWARD.replace('\u202e', ' ')
    expect(await page.locator('bdi', { hasText: 'onerror' }).allTextContents()).toEqual(Array(4).fill(shown))
    expect(await page.locator('img, script, b, a:not([href^="https://"])').count()).toBe(0)
    expect(await page.title()).toMatch(/^<\/title>.* of acme\/ship: Not ready to ship$/)
  })

  test('a screen reader gets every section, and the keyboard opens a folded list', async () => {
    await page.setContent(burndownPage(SAMPLE))
    expect(await page.locator('body').ariaSnapshot()).toMatchSnapshot()

    await page.setContent(burndownPage(REPORTS['years of 1,000 items']))
    await page.getByText('80 more').press('Enter')
    expect(await page.locator('section', { hasText: '80 more' }).locator('li:visible').count()).toBe(100)
  })
})
