import type { Page } from 'playwright-core'
import { describe } from 'vitest'
import { findChromium, NO_CHROMIUM } from '../../scripts/chromium.js'

const [PHONE, TABLET, DESK] = [360, 930, 1200]

const canRun = findChromium() !== undefined || Boolean(process.env.CI)
if (!canRun) process.stderr.write(`Skipping the tests that need a browser. ${NO_CHROMIUM}.\n`)
export const inChromium = canRun ? describe : describe.skip

/** What is wrong with the layout at each width: a sideways scroll, or labels that are cut off or overlap. */
export async function layoutFaults(page: Page, markup: string): Promise<string[]> {
  await page.setContent(markup)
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

/** Runs in the page. */
export function faintTexts(): string[] {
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
