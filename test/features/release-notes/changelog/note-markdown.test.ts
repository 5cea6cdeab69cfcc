import fc from 'fast-check'
import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { noteAsItem } from '../../../../src/features/release-notes/changelog/note-markdown.js'
import { changelogAsMarkdown } from '../../../../src/features/release-notes/changelog/report.js'
import { noteIn } from '../../../../src/features/release-notes/note.js'

test.each([
  'See [the **guide**](https://example.org/docs?a=1&b=2#quotas) or <https://example.org/@a>.',
  '**Bold**, *stressed*, _this_, ~~gone~~ and `code`, in setup.py and max_tries.',
  'See [the guide](docs/a_\\(b\\).md).',
])('%j is kept as it is', (note) => {
  expect(noteAsItem(note, '(#7)')).toBe(`- ${note} (#7)`)
})

test.each([
  ['See https://example.org/a_b.', '- See <https://example.org/a_b>. (#7)'],
  ['See www.example.org.', '- See [`www.example.org`](http://www.example.org). (#7)'],
  ['See [this][1].\n\n[1]: https://example.org', '- See [this](https://example.org). (#7)'],
  ['[kubeadm]: faster', '- \\[kubeadm\\]: faster (#7)'],
  ['Adds:\r\n- a\r\n  1. b\r\n- c', '- Adds: (#7)\n  - a\n    1. b\n  - c'],
  ['* a\n* b', '- (#7)\n  * a\n  * b'],
  [
    'Use:\n```yaml\na: "@b"\n\nc: <d>\n```\nThen restart.',
    '- Use:\n  ```yaml\n  a: "@b"\n\n  c: <d>\n  ```\n\n  Then restart. (#7)',
  ],
  ['A:\n~~~mermaid\n```\n~~~', '- A: (#7)\n  ````\n  ```\n  ````'],
  ['Thanks, **@ana**! Fixes #3', '- Thanks, **`@ana`**! Fixes `#3` (#7)'],
  ['![A cat](https://example.org/c.png)', '- A cat (`https://example.org/c.png`) (#7)'],
  ['\\![a](https://example.org)', '- \\![a](https://example.org) (#7)'],
  ['<img src=x> <!-- a -->', '- \\<img src=x> \\<!-- a --> (#7)'],
  ['[a](javascript:b) [c](ftp://d)', '- \\[a\\](javascript:b) \\[c\\](`ftp://d`) (#7)'],
  ['# Big\n/close\n> a\u001b[2J', '- \\# Big\n  \\/close\n  \\> a \\[2J (#7)'],
])('%j is written as %j', (note, markdown) => {
  expect(noteAsItem(note, '(#7)')).toBe(markdown)
})

test.each([
  ['**Action required:** move.', '- move. (#7)'],
  ['**Action required: move.** Soon.', '- **move.** Soon. (#7)'],
])('under its heading, %j is %j', (text, item) => {
  const changes = [{ pull: 7, kinds: [], summary: '', note: { kind: 'note', text, actionRequired: true } }]
  const changelog: any = { changes, newcomers: [] }
  expect(changelogAsMarkdown(changelog, { kind: 'off', reason: '' })).toBe(`## Action required\n\n${item}\n`)
})

test.each([
  ['Use:\n```yaml\na: b\n```\nThen restart.', ''],
  ['Run:\n```\nship up\n```', '\n\n```docs\n\n```'],
  ['One:\n```sh\n# a\n```\n- Two:\n  ```sh\n  b\n  ```', '\n\nMore talk.'],
])('a block holds %j, though its fences are no longer', (text, after) => {
  expect(noteIn(`\`\`\`release-note\n${text}\n\`\`\`${after}`)).toMatchObject({ text })
})

test.each([
  '\n\n#### Docs\n```docs\nA\n```\n\n```\nlog\n```',
  '\n```docs\nA\n```\n```\nlog\n```',
  '\n```\n```sh\nlog\n```',
])('a note ends before %j', (after) =>
  expect(noteIn(`\`\`\`release-note\nAdds a sail.${after}`)).toMatchObject({ text: 'Adds a sail.' }),
)

test('any note is one item of a list, with no HTML, image, heading or mention that is live', () => {
  const markdown = new MarkdownIt({ html: true })
  const parts = [
    ...'`\\*_[]()<>#-+=|~&;:!. a\t\r'.split(''),
    ...'\n,\n,\n\n,\n- ,\n  ,\n1. ,\n2) ,\n```,\n~~~,    ,**,~~,``,&#64;,&#10;'.split(','),
    ...'@ana,#12,http://a.io,www.a.io,<b>,<!--,![a](http://a.io),](http://a.io),](a)'.split(','),
    ...'](javascript:a),<a:b>,[a],\n[a]: http://a.io,<img src=",/close'.split(','),
  ]
  const notes = fc.array(fc.constantFrom(...parts), { maxLength: 24, size: 'max' }).map((each) => each.join(''))
  const allowed =
    /^(?:(?:bullet_list|ordered_list|list_item|paragraph|em|strong|s|link)_(?:open|close)|inline|text|code_inline|fence|softbreak)$/
  fc.assert(
    fc.property(notes, (note) => {
      const blocks = markdown.parse(`${noteAsItem(note, '(ours)')}\n- next`, {})
      const tokens = blocks.flatMap((token) => [token, ...(token.children ?? [])])
      const texts = tokens.filter(({ type }) => type === 'text').map(({ content }) => content)
      const links = tokens.flatMap((token) => token.attrGet('href') ?? [])
      expect({
        markup: tokens.filter(({ type }) => !allowed.test(type)),
        mentions: texts.filter((text) => /@|#\d/.test(text) && !text.startsWith('http:')),
        links: links.filter((href) => /^(?!https?:|mailto:)\w+:/.test(String(href))),
        items: blocks.filter(({ type, level }) => type === 'list_item_open' && level === 1).length,
        hasOurs: texts.some((text) => text.endsWith('(ours)')),
        last: texts.at(-1),
      }).toEqual({ markup: [], mentions: [], links: [], items: 2, hasOurs: true, last: 'next' })
    }),
    { seed: 1, numRuns: 1500 },
  )
})
