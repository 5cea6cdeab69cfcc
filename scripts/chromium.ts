import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Browser, chromium } from 'playwright-core'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome']

export const NO_CHROMIUM = 'Chromium was not found: put it on PATH, or name it in CHROMIUM_PATH'

export function findChromium({ CHROMIUM_PATH, PATH = '' } = process.env): string | undefined {
  const onPath = NAMES.flatMap((name) => PATH.split(delimiter).map((directory) => join(directory, name)))
  return CHROMIUM_PATH || onPath.find((path) => existsSync(path))
}

export function launchChromium(): Promise<Browser> {
  const executablePath = findChromium()
  if (!executablePath) throw new Error(NO_CHROMIUM)
  // No name resolves, so the browser cannot call home.
  return chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND'],
  })
}
