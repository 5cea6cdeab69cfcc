import { createHash } from 'node:crypto'
import { fullDate } from './dates.js'
import { Html, html } from './html.js'
import { STYLE } from './style.js'

interface Page {
  readonly title: string
  /** What the report is about, above its heading. */
  readonly subject: string
  readonly heading: Html | string
  readonly generatedAt: string
  readonly content: Html
  /** These two are our own constants, and are not escaped. */
  readonly style?: string
  readonly script?: string
}

/** One file that asks for nothing else and runs no script but its own, which its policy also enforces. */
export function documentOf({ title, subject, heading, generatedAt, content, style = '', script }: Page): string {
  const scripts = script ? `; script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'` : ''
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:${scripts}">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${new Html(STYLE + style)}</style>
</head>
<body>
<header>
<h1><span>${subject}</span> ${heading}</h1>
<p>As of <time datetime="${generatedAt}">${fullDate(generatedAt)}, ${generatedAt.slice(11, 16)} UTC</time></p>
</header>
<main>
${content}
</main>
<footer>Made by Plimsoll. Days are in UTC.</footer>
${script !== undefined && html`<script>${new Html(script)}</script>\n`}</body>
</html>`.markup
}
