import { launchChromium } from './chromium.js'

/** Draws a report's page from its top down to the section that holds `endsAt`. */
export async function drawPage(markup: string, path: string, width: number, endsAt: string): Promise<void> {
  const browser = await launchChromium()
  try {
    const page = await browser.newPage({ viewport: { width, height: 800 } })
    await page.setContent(markup)
    const below = await page.locator('section', { hasText: endsAt }).boundingBox()
    if (!below) throw new Error('The page no longer has the section at which the picture ends.')
    await page.screenshot({ path, fullPage: true, clip: { x: 0, y: 0, width, height: below.y - 1 } })
  } finally {
    await browser.close()
  }
}
