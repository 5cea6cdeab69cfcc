import type { Browser, Page } from 'playwright-core'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { launchChromium } from '../../../scripts/chromium.js'
import { SAMPLE as BURNDOWN } from '../../../scripts/sample-burndown.js'
import { entryOf, factsOf, SAMPLE, SCOPE } from '../../../scripts/sample-triage.js'
import { DAY } from '../../../src/core/clock.js'
import { burndownsPage } from '../../../src/features/burndown/page/page.js'
import { compileTriage } from '../../../src/features/triage-report/compile.js'
import { scopeOf } from '../../../src/features/triage-report/gather.js'
import { triagePage } from '../../../src/features/triage-report/page/page.js'
import { faintTexts, inChromium, layoutFaults } from '../../support/browser.js'
import { AWKWARD } from '../../support/burndown-pages.js'

const over = (days: number) =>
  compileTriage(
    [factsOf('acme/ship', { openedAt: Array(2000).fill(SCOPE.now) })],
    [],
    scopeOf(SCOPE.now, [], SCOPE.now - days * DAY),
  )
const many = Array.from({ length: 300 }, (_, at) =>
  entryOf(`${at < 250 ? 'ship' : 'dock'}#${at + 1}`, 'It jams', 300 - at, { labels: at % 20 ? [] : ['area/hull'] }),
)
const details = { labels: [AWKWARD, ' two  spaces'], author: AWKWARD, url: 'javascript:boom()' }
const failed = [{ repository: 'acme/bad', message: AWKWARD }]
const REPORTS = {
  usual: SAMPLE,
  empty: compileTriage([], [], SCOPE),
  'one day': over(0),
  'three weeks': over(20),
  'one year': over(365),
  'ten years': over(3650),
  long: { ...SAMPLE, unanswered: many },
  awkward: {
    ...SAMPLE,
    labels: [AWKWARD],
    failed,
    teamGuessed: ['acme/ship'],
    blockers: [entryOf('ship#1', `</script>${AWKWARD}`, 1, details)],
  },
}

inChromium('in Chromium', () => {
  let browser: Browser
  let page: Page
  const noise: string[] = []
  beforeAll(async () => {
    browser = await launchChromium()
  }, 60_000)
  afterAll(() => browser?.close())

  /** A new tab each time, since a tab keeps every policy and script that it was given. */
  async function show(markup: string, options = {}) {
    await page?.close()
    page = await browser.newPage(options)
    page.on('request', (request) => noise.push(request.url()))
    page.on('console', (message) => noise.push(message.text()))
    page.on('pageerror', (error) => noise.push(error.message))
    await page.setContent(markup)
  }
  const counts = async () => (await page.locator('.count').allTextContents()).map(Number)
  const shown = (heading: string) => page.locator('section', { hasText: heading }).locator('li:visible .number')

  test.each(Object.keys(REPORTS))('the %s page fits every screen, and asks for nothing', async (name) => {
    await show('')
    expect([await layoutFaults(page, triagePage(REPORTS[name])), noise]).toEqual([[], []])
  })

  test('the burndowns of several repositories share a page that fits every screen', async () => {
    const reports = [BURNDOWN, { ...BURNDOWN, repository: 'acme/dock', blockers: [], unscheduled: [] }]
    await show('')
    const markup = burndownsPage({ ...BURNDOWN, subject: 'acme/*', reports, failed })
    expect(await layoutFaults(page, markup)).toEqual([])
    expect(await page.locator('li:has(a[href^="#"]) .badge').allTextContents()).toEqual([
      'Not ready to ship',
      'No blockers, but at risk',
    ])
  })

  test.each(['light', 'dark'])('in %s, all text has the contrast of WCAG AA', async (colorScheme) => {
    await show(triagePage(REPORTS.awkward), { colorScheme })
    expect(await page.evaluate(faintTexts)).toEqual([])
  })

  test('the keyboard filters by repository and by label, and brings folded rows out', async () => {
    await show(triagePage(REPORTS.long))
    expect([await counts(), await shown('Unanswered').count()]).toEqual([[2, 300, 1, 2, 1], 10])

    for (const key of ['Tab', 'Tab', 'ArrowDown']) await page.keyboard.press(key)
    expect(await counts()).toEqual([1, 50, 0, 0, 1])
    expect(await page.getByText('40 more').isVisible()).toBe(true)

    for (const key of ['Tab', 'ArrowDown']) await page.keyboard.press(key)
    expect(await shown('Unanswered').allTextContents()).toEqual(['#261', '#281'])
    expect(await page.getByRole('status').textContent()).toBe('Showing 2 of 306')
    expect(await page.locator('#lists summary:visible').count()).toBe(0)

    for (const key of ['Home', 'Shift+Tab', 'Home']) await page.keyboard.press(key)
    await page.getByText('290 more').press('Enter')
    expect([await counts(), await shown('Unanswered').count()]).toEqual([[2, 300, 1, 2, 1], 300])
  })

  test('titles and labels stay text, and any label can be chosen', async () => {
    await show(triagePage(REPORTS.awkward))
    expect(await page.locator('li bdi').first().textContent()).toBe(`</script>${AWKWARD.replace('\u202e', ' ')}`)
    expect(await page.locator('img, a:not([href^="https://"])').count()).toBe(0)
    for (const index of [1, 2]) {
      await page.locator('select[name=label]').selectOption({ index })
      expect(await counts()).toEqual([1, 0, 0, 0, 0])
    }
    expect(noise).toEqual([])
  })

  test('without scripts, every list is there and the filters are not', async () => {
    await show(triagePage(SAMPLE), { javaScriptEnabled: false })
    expect([await page.locator('li:visible').count(), await page.locator('form').isVisible()]).toEqual([10, false])
  })

  test('a bar is as tall as the axis says', async () => {
    await show(triagePage(over(20)))
    const bar = await page.locator('rect.open').boundingBox()
    const tick = await page.locator('svg text', { hasText: /^2000$/ }).boundingBox()
    expect(Math.abs(bar.y - tick.y - tick.height / 2)).toBeLessThan(2)
  })
})
