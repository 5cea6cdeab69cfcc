// Redraws the pictures in the guides, or those that are named as arguments. The real server writes all that they show.
import { withDemo } from '../demo/setup.js'
import { launchChromium } from './chromium.js'
import { SCENES } from './guide-scenes.js'
import { threadPage } from './thread-page.js'

const QUIET_MS = 1000
const names = process.argv.slice(2)

const browser = await launchChromium()
try {
  const page = await browser.newPage({ viewport: { width: 780, height: 100 }, deviceScaleFactor: 1.5 })
  for (const [name, { files, check, play }] of Object.entries(SCENES)) {
    if (names.length > 0 && !names.includes(name)) continue
    await withDemo(async (demo) => {
      const settle = (): Promise<void> => demo.sandbox.quiet(QUIET_MS)
      if (files) demo.repo.push('maya', files)
      await settle()
      const item = await play({ ...demo, settle })
      await settle()
      await page.setContent(threadPage(item, check))
      await page.screenshot({ path: `docs/images/${name}.png`, fullPage: true })
    })
  }
} finally {
  await browser.close()
}
