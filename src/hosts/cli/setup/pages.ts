import MarkdownIt from 'markdown-it'

const { escapeHtml } = new MarkdownIt().utils

function page(title: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>${escapeHtml(title)}</title>
<style>body { font: 1.1rem/1.5 system-ui; max-width: 36rem; margin: 4rem auto } button { font: inherit }</style>
<h1>${escapeHtml(title)}</h1>
${body}
</html>
`
}

export function formPage(action: string, manifest: object): string {
  return page(
    'Register Plimsoll',
    `<p>GitHub will let you name the App, and then send you back here.</p>
<form method="post" action="${escapeHtml(action)}">
<input type="hidden" name="manifest" value="${escapeHtml(JSON.stringify(manifest))}">
<button>Continue to GitHub</button>
</form>`,
  )
}

export function donePage(installUrl: string): string {
  return page(
    'The App is registered',
    `<p><a href="${escapeHtml(installUrl)}">Install it on your repositories</a>. Your terminal says how to start it.</p>`,
  )
}

export function problemPage(problem: string): string {
  return page('That did not work', `<p>${escapeHtml(problem)}</p>`)
}
