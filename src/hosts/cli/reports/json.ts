import type { Report } from '../../../policy/report.js'

/** JSON allows these raw, but in a file's name they could drive the terminal that shows it. */
const UNSAFE = /[\u007f-\u009f\p{Zl}\p{Zp}\p{Bidi_Control}]/gu

export function render({ findings, skipped }: Report): string {
  const json = JSON.stringify({ findings, skipped }, null, 2)
  return `${json.replace(UNSAFE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`)}\n`
}
