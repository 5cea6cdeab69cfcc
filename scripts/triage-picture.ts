// Redraws the picture of the triage page in docs/guides/triage-report.md.
import { triagePage } from '../src/features/triage-report/page/page.js'
import { launchChromium } from './chromium.js'
import { SAMPLE } from './sample-triage.js'

const WIDTH = 1100

const browser = await launchChromium()
try {
  const page = await browser.newPage({ viewport: { width: WIDTH, height: 800 } })
  await page.setContent(triagePage(SAMPLE))
  const below = await page.locator('section', { hasText: 'Author answered' }).boundingBox()
  if (!below) throw new Error('The page no longer has the section at which the picture ends.')
  const clip = { x: 0, y: 0, width: WIDTH, height: below.y - 1 }
  await page.screenshot({ path: 'docs/images/triage-report.png', fullPage: true, clip })
} finally {
  await browser.close()
}
