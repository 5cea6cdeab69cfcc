import type { Report } from '../../../policy/report.js'

/** JSON allows these raw, but in a file's name they could drive the terminal that shows it. */
const UNSAFE = /[\u007f-\u009f\p{Zl}\p{Zp}\p{Bidi_Control}]/gu

export function render({ findings, skipped }: Report): string {
  return printableJson({ findings, skipped })
}

export function printableJson(value: object): string {
  const json = JSON.stringify(value, null, 2)
  return `${json.replace(UNSAFE, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`)}\n`
}
