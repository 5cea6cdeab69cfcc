import fc from 'fast-check'
import type { Browser, Page } from 'playwright-core'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { findChromium, launchChromium, NO_CHROMIUM } from '../../../scripts/chromium.js'
import { dateIn, SAMPLE, seriesOf } from '../../../scripts/sample-burndown.js'
import { burndownPage } from '../../../src/features/burndown/page/page.js'
import type { Burndown } from '../../../src/features/burndown/report.js'
import { AWKWARD, REPORTS } from '../../support/burndown-pages.js'

const [PHONE, TABLET, DESK] = [360, 930, 1200]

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

const canRun = findChromium() !== undefined || Boolean(process.env.CI)
if (!canRun) process.stderr.write(`Skipping the burndown page's browser tests. ${NO_CHROMIUM}.\n`)
const inChromium = canRun ? describe : describe.skip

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

  /** What is wrong with the layout at each width: a sideways scroll, or labels that are cut off or overlap. */
  async function faultsOf(report: Burndown): Promise<string[]> {
    await page.setContent(burndownPage(report))
    const faults: string[] = []
    for (const width of [PHONE, TABLET, DESK]) {
      await page.setViewportSize({ width, height: 800 })
      const found = await page.evaluate(() => {
        const card = document.querySelector('figure')?.closest('section')?.getBoundingClientRect()
        const labels = [...document.querySelectorAll('svg text')]
          .map((label) => ({ text: label.textContent, box: label.getBoundingClientRect() }))
          .filter(({ box }) => box.width > 0)
        return [
          ...(document.documentElement.scrollWidth > window.innerWidth ? ['scrolls sideways'] : []),
          ...labels.flatMap(({ text, box }, at) => [
            ...(card && (box.left < card.left || box.right > card.right) ? [`${text} sticks out`] : []),
            ...labels
              .slice(at + 1)
              .filter(
                ({ box: b }) => b.left < box.right && box.left < b.right && b.top < box.bottom && box.top < b.bottom,
              )
              .map((other) => `${text} covers ${other.text}`),
          ]),
        ]
      })
      faults.push(...found.map((fault) => `${width} px: ${fault}`))
    }
    return faults
  }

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

/** Runs in the page. */
function faintTexts(): string[] {
  const luminance = (colour: string) => {
    const [red, green, blue] = (colour.match(/[\d.]+/g) ?? []).map((part) => {
      const share = Number(part) / 255
      return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4
    })
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
  }
  const behind = (element: Element): string => {
    const colour = getComputedStyle(element).backgroundColor
    return colour === 'rgba(0, 0, 0, 0)' && element.parentElement ? behind(element.parentElement) : colour
  }
  return [...document.querySelectorAll('body *')].flatMap((element) => {
    if (![...element.childNodes].some((node) => node instanceof Text && node.data.trim())) return []
    const { color, fill } = getComputedStyle(element)
    const ratio = luminance(element instanceof SVGElement ? fill : color) / luminance(behind(element))
    return Math.max(ratio, 1 / ratio) >= 4.5 ? [] : [element.outerHTML]
  })
}
