import { allOf, code } from '../../../core/text.js'
import type { Change, RuleFinding } from '../../rule.js'
import type { Pair, PairValue } from '../../settings.js'
import { findValue, type ValueAt } from './value.js'

export const title = 'Two values that must agree came apart'
export const page = 'declared'

/** One declared value, before and after the change. */
interface Member {
  readonly declared: PairValue
  readonly base: ValueAt | undefined
  readonly head: ValueAt | undefined
}

type Present = Member & { readonly head: ValueAt }

/** Values that the project says must agree, and that the change pulls apart or loses. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const changed = new Set(change.files.map(({ path }) => path))
  const touched = (change.settings.pairs ?? []).filter(({ values }) => values.some(({ file }) => changed.has(file)))
  const findings = touched.map(async (pair) => {
    const members = (await Promise.all(pair.values.map((value) => readMember(value, change)))).flat()
    const present = members.filter((member): member is Present => member.head !== undefined)
    const lost = members.filter(({ head }) => !head).map((member) => missing(pair, member, changed))
    return [...disagreement(pair, present), ...lost]
  })
  return (await Promise.all(findings)).flat()
}

/** Empty if the file was skipped. */
async function readMember(declared: PairValue, change: Change): Promise<Member[]> {
  const [path, parse] = [declared.file, (text: string): ValueAt | undefined => findValue(text, declared)]
  const reading = change.read({ side: 'head', path }, parse)
  const before = change.touchedPaths.has(path) ? change.read({ side: 'base', path }, parse) : reading
  const [head, base] = await Promise.all([reading, before])
  return head === 'skipped' || base === 'skipped' ? [] : [{ declared, base: base.parsed, head: head.parsed }]
}

/** Tags have a `v` where charts and packages have none. */
function plain(found: ValueAt | undefined): string | undefined {
  return found?.text.replace(/^v(?=\d)/, '')
}

function disagreement({ name, advice }: Pair, members: readonly Present[]): RuleFinding[] {
  const clashes = members
    .filter(({ base, head }) => plain(base) !== plain(head))
    .flatMap((edited) =>
      members.filter(({ head }) => plain(head) !== plain(edited.head)).map((other) => ({ edited, other })),
    )
  const fresh = clashes.find(
    ({ edited, other }) => !edited.base || !other.base || plain(edited.base) === plain(other.base),
  )
  const edited = (fresh ?? clashes[0])?.edited
  if (!edited) return []
  const values = members.map(
    ({ declared, head }) => `${code(head.text, 100)} in ${code(`${declared.file}:${head.line}`)}`,
  )
  return [
    {
      key: [name, 'differ', ...new Set(members.map(({ head }) => plain(head) ?? '').sort())],
      severity: fresh ? 'breaking' : 'notice',
      path: edited.declared.file,
      line: edited.head.line,
      message: `The values of ${code(name)} ${fresh ? 'now' : 'still'} disagree: ${allOf(values)}. Users get one or another, depending on which file reaches them.`,
      advice: advice ? `The project advises: ${code(advice, 1000)}` : 'Give them the same value in this change.',
    },
  ]
}

function missing({ name, values }: Pair, { declared, base }: Member, changed: ReadonlySet<string>): RuleFinding {
  const { file, key, after } = declared
  const place = [
    ...(key === undefined ? [] : [`at ${code([key].flat().join('.'))}`]),
    ...(after === undefined ? [] : [`after ${code(after)}`]),
    `in ${code(file)}`,
  ].join(' ')
  return {
    key: [name, 'missing', values.indexOf(declared)],
    severity: 'notice',
    // An annotation shows only on a file that the change has.
    path: [declared, ...values].find((value) => changed.has(value.file))?.file ?? file,
    line: 1,
    message: `The value of ${code(name)} ${base ? 'can no longer' : 'cannot'} be found ${place}. A disagreement there would reach users unseen.`,
    advice: 'Put the value there, or say where it is now in `compatibility.pairs`.',
  }
}
