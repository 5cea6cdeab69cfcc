// A reply by email often carries the mail that it answers, with no `>` before its lines.

/** GitHub's own addresses, an address as GitHub hides it, and a notification's subject. */
const OF_GITHUB =
  /\bnotifications@github\.com|@(?:no)?reply\.github\.com|\*{3}@\*{3}|\w ?[:：]\s?\[[\w.-]+\/[\w.-]+\] .*#\d+\)/i
const ADDRESS = /[\w*]@[\w*-]+\.[\w*]/
const DATE = /\b(?:19|20)\d\d\b.*\d|\d.*\b(?:19|20)\d\d\b|\b\d\d?[/.]\d\d?[/.]\d\d,? .*\d:\d\d|\d:\d\d ?[ap]m\b/i
/** `Label: value` in any language, perhaps in bold, or as a table's row. */
const FIELD = /^(?:[*_]{0,2}\p{L}[\p{L}\p{M} .-]{0,24}[*_]{0,2} ?[:：]|\| ?\p{L}[\p{L} ]{0,24}\|)/u
const FROM = /^[*_| ]{0,2}(?:from|von|de|da|van|från|fra|od|от|发件人|寄件者|差出人|보낸 ?사람)[*_ ]{0,3}[:：|]/i
const REPLY_SUBJECT = /[:：|][*_ ]{0,3}(?:re|aw|sv|fwd?) ?: /i
const SUBJECT =
  /^[*_| ]{0,2}(?:subject|betreff|objet|asunto|assunto|oggetto|onderwerp|ämne|тема|主题|件名)[*_ ]{0,3}[:：|]/i
const WROTE =
  /(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|kirjoitti|napisał|napsal|написал|пишет|写道|寫道|작성)[^:：]{0,120}[:：]/i
/** Such as `-----Original Message-----`. Some programs put the whole header on its line. */
const BANNER = /^[-‐_=]{2,} ?(\p{L}[\p{L} ]{1,40}?) ?[-‐_=]{2,}/u
const NAMES_MAIL =
  /^(?:(?:original|forwarded|replied|reply) (?:message|e?mail)|ursprüngliche nachricht|mensaje original|mensagem original|messaggio originale|oorspronkelijk bericht|исходное сообщение|原始邮件|回复的原邮件)$/i
const FOOTER =
  /^(?:[—-] ?)?(?:reply to this email directly(?:,| or) \[?view it on github|you are receiving this because (?:you|your review) )/i
const RULE = /^[-_=]{3,}$/
const MAX_HEADER_LINES = 12
const MAX_LINE = 600

/**
 * The index of the line at which the original mail starts, if there is one. The lines of code blocks must be blanked
 * to a fence, since a header there is an example.
 */
export function startOfOriginal(written: readonly string[]): number | undefined {
  const lines = written
    .map((line, index) => ({
      index,
      text: line
        .slice(0, MAX_LINE)
        .replace(/&nbsp;|[\s\p{Cf}]/gu, ' ')
        .trim(),
    }))
    .filter(({ text }) => text !== '')
  const texts = lines.map(({ text }) => text)
  const from = (at: number): string[] => texts.slice(at, at + MAX_HEADER_LINES)

  const header = texts.findIndex((_, at) => [isBanner, isHeader, isAttribution].some((test) => test(from(at))))
  const footer = texts.findIndex((text) => FOOTER.test(text))
  if (footer < 0 || (header >= 0 && header < footer)) return lines[header]?.index

  // An unquoted footer shows that there is an original. With no sign of its start, the reply is the first paragraph.
  const above = lines.slice(0, footer)
  const sign =
    above.find(({ text }) => OF_GITHUB.test(text) || WROTE.test(text)) ?? above.find(({ text }) => RULE.test(text))
  return (sign ?? above.find(({ index }, at) => at > 0 && written[index - 1]?.trim() === '') ?? lines[0])?.index
}

/** A command, a quotation or a code block, none of which is part of a header. */
function isApart(line: string): boolean {
  return /^(?:\/[a-z]|>|```)/i.test(line)
}

function isBanner([first = '', ...rest]: readonly string[]): boolean {
  if (/^begin forwarded message:$/i.test(first)) return !rest[0]?.startsWith('>')
  const name = BANNER.exec(first)?.[1]
  if (name === undefined || rest[0]?.startsWith('>')) return false
  return NAMES_MAIL.test(name) || [first, rest[0] ?? ''].some((line) => OF_GITHUB.test(line))
}

/** Outlook's block of From, Sent, To and Subject. */
function isHeader(lines: readonly string[]): boolean {
  if (!FIELD.test(lines[0] ?? '')) return false
  // A long field may wrap once.
  const end = lines.findIndex((line, at) => isApart(line) || !(FIELD.test(line) || FIELD.test(lines[at - 1] ?? '')))
  const block = end < 0 ? lines : lines.slice(0, end)
  const fields = block.filter((line) => FIELD.test(line))
  const has = (pattern: RegExp): boolean => fields.some((line) => pattern.test(line))
  if (fields.length < 3) return fields.length === 2 && has(OF_GITHUB) && (has(DATE) || has(REPLY_SUBJECT))
  const signs = [FROM, ADDRESS, DATE].filter(has).length
  return has(OF_GITHUB) || signs === 3 || [FROM, DATE, SUBJECT].every(has) || (signs >= 1 && has(REPLY_SUBJECT))
}

/** "On DATE, NAME wrote:", which may wrap. Where a quotation follows it, what comes after that is the reply's again. */
function isAttribution(lines: readonly string[]): boolean {
  let text = ''
  for (const [at, line] of lines.slice(0, 3).entries()) {
    if (isApart(line)) return false
    text = `${text} ${line}`
    const endsInColon = /[:：]$/.test(line)
    if (!endsInColon && !WROTE.test(line)) continue
    const [hasAddress, hasDate, hasVerb] = [ADDRESS.test(text), DATE.test(text), WROTE.test(text)]
    // People quote in a code block too, but a mail program gives the address, and its original may start with one.
    const next = lines[at + 1] ?? ''
    if (next.startsWith('>') || (next.startsWith('```') && !hasAddress)) return false
    if (!endsInColon) return hasAddress && hasDate
    if (hasAddress) return hasVerb || (hasDate && (OF_GITHUB.test(text) || /\d:\d\d/.test(text)))
    return hasDate && hasVerb && /\d:\d\d|^ On .*\d{4}, /.test(text)
  }
  return false
}
