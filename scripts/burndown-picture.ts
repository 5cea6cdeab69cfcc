// Redraws the picture of the burndown page in docs/guides/burndown.md.
import { burndownPage } from '../src/features/burndown/page/page.js'
import { launchChromium } from './chromium.js'
import { SAMPLE } from './sample-burndown.js'

const WIDTH = 1000

const browser = await launchChromium()
try {
  const page = await browser.newPage({ viewport: { width: WIDTH, height: 800 } })
  await page.setContent(burndownPage(SAMPLE))
  const below = await page.locator('section', { hasText: 'Blockers in no milestone' }).boundingBox()
  if (!below) throw new Error('The page no longer has the section at which the picture ends.')
  const clip = { x: 0, y: 0, width: WIDTH, height: below.y - 1 }
  await page.screenshot({ path: 'docs/images/burndown.png', fullPage: true, clip })
} finally {
  await browser.close()
}
