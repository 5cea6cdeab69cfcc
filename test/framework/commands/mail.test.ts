import fc from 'fast-check'
import { expect, test } from 'vitest'
import { callsIn, callText } from '../../../src/framework/commands/parse.js'

const found = (body: string) => callsIn({ body }).map(callText)
const FOOTER = '—\nReply to this email directly, view it on GitHub, or unsubscribe.'

const HEADERS = {
  Outlook: `${'_'.repeat(32)}\nFrom: Sam <notifications@github.com>\nSent: Monday, 3 March 2031 09:00\nTo: acme/ship <ship@noreply.github.com>\nSubject: Re: [acme/ship] Mend it (#7)`,
  'Outlook, with hidden addresses':
    'From: Sam ***@***.***>\nDate: Monday, March 3, 2031 at 9:00 AM\nTo: acme/ship ***@***.***>',
  'Outlook, in bold and spaced': '*From:* Sam\n\n*Sent:* 03 March 2031 09:00\n\n*Subject:* Re: Mend it',
  'Outlook, with other addresses': 'From: Sam <sam@example.org>\nSent: 3 March 2031\nTo: Maya\nSubject: Mend it',
  'Outlook in French':
    'De\u00a0: Sam <notifications@github.com>\nEnvoyé\u00a0: lundi 3 mars 2031 09:00\nÀ\u00a0: acme/ship',
  'Outlook in Finnish': 'Lähettäjä: Sam\nLähetetty: 3. maaliskuuta 2031\nAihe: Re: [acme/ship] Mend it (PR #7)',
  'Outlook in Japanese': '差出人: Sam <sam@example.org>\n送信日時: 2031年3月3日 9:00\n宛先: acme/ship',
  'Outlook, with names alone': 'From: Sam\nSent: Monday, 3 March 2031 09:00\nTo: acme/ship\nSubject: Mend it',
  'a forwarded mail': 'Begin forwarded message:',
  'a mail that starts with code': 'On Mon, 3 Mar 2031 at 09:00, Sam ***@***.***> wrote:\n\n```\ncode\n```',
  'a banner': '-----Original Message-----',
  Samsung: '-------- Ursprüngliche Nachricht --------Von: Sam ***@***.***> Datum: 03.03.31 09:00',
  QQ: '------------------&nbsp;原始邮件&nbsp;------------------\n发件人:&nbsp;"acme/ship"',
  NetEase: '---- Replied Message ----\n| From | ***@***.***> |\n| Date | 03/03/2031 09:00 |',
  Gmail: 'On Mon, Mar 3, 2031 at 9:00 AM Sam <notifications@github.com> wrote:',
  'Gmail, wrapped': 'On Mon, Mar 3, 2031 at 9:00 AM Sam Smith <\nnotifications@github.com>\nwrote:',
  'Gmail in German': 'Am Mo., 3. März 2031 um 09:00 Uhr schrieb Sam ***@***.***>:',
  'Gmail in Turkish': 'Sam <notifications@github.com>, 3 Mar 2031 Pzt, 09:00 tarihinde şunu yazdı:',
  'Gmail in Chinese': 'Sam ***@***.***> 于2031年3月3日周一 09:00写道：',
  'Apple Mail': 'Sent from my iPhone\n\n\uFEFFOn 3 Mar 2031, at 09:00, Sam wrote:',
  Thunderbird: 'On 3/3/31 9:00 AM, Sam wrote:',
  Yahoo: '    On Monday, March 3, 2031, 09:00:00 AM GMT, Sam ***@***.***> wrote: Could someone say',
}

test.each(Object.entries(HEADERS))('only the commands above the header of %s run', (_, header) => {
  for (const gap of ['\n', '\n\n']) {
    const body = ['Note: not yet.', '/hold', header, '/lgtm', '/approve'].join(gap)
    expect(found(body)).toEqual(['/hold'])
    expect(found(body.replaceAll('\n', '\r\n'))).toEqual(['/hold'])
  }
})

test.each([
  ['has no header', 'Not yet.\n/hold\n\nCould someone say\n/lgtm'],
  ['starts with a quotation', `/hold\n\n${HEADERS.Gmail}\n\n> Why?\n\n/lgtm`],
])("GitHub's footer gives away an original that %s", (_, body) => {
  expect(found(`${body}\n\n${FOOTER}`)).toEqual(['/hold'])
})

test.each([
  'Looks good.\n\n---',
  '_'.repeat(32),
  '--- Steps to reproduce ---',
  'From: the docs',
  'From: sam@example.org is what the header says',
  'From: v1.2\nTo: v1.3\nDate: 2031-03-03',
  'Name: Sam\nEmail: sam@example.org\nDate: 2031-03-03',
  'Author: Sam <sam@example.org>\nDate:   Mon Mar 3 09:00:00 2031',
  'As Sam wrote:',
  'On 3 Mar 2031, at 09:00, Sam wrote:\n```\nIt leaks.\n```',
  'On Monday I wrote:',
  'Mail from notifications@github.com looks like this:',
  `\`\`\`\n${HEADERS.Outlook}\n${FOOTER}\n\`\`\``,
  `${HEADERS.Gmail}\n\n> /lgtm\n>\n> Reply to this email directly, view it on GitHub, or unsubscribe.`,
  `${HEADERS['Gmail, wrapped']}\n> /lgtm`,
])('a command runs under %j', (text) => {
  expect(found(`${text}\n\n/kind bug`)).toEqual(['/kind bug'])
})

test('an original mail adds no command to a reply, and takes none away', () => {
  const line = fc.constantFrom('/close', '/kind bug', '', 'Thanks', '---', 'From: me', '> /reopen', '- item', 'See:')
  const text = fc.array(line, { maxLength: 8 }).map((lines) => lines.join('\n'))
  fc.assert(
    fc.property(text, fc.constantFrom(...Object.values(HEADERS)), text, (reply, header, original) => {
      expect(found([reply, header, original, FOOTER].join('\n\n'))).toEqual(found(reply))
    }),
    { seed: 1, numRuns: 500 },
  )
})
