import { type Group, groupBy } from '../../../core/grouping.js'
import { code } from '../../../core/text.js'
import { ABOUT_GATES, type GoGate } from '../../formats/go/gates.js'
import type { Change, RuleFinding } from '../../rule.js'
import { addedCode, quotedIn } from './added-code.js'
import { type Definition, definitions, type Kind, type Sides } from './definitions.js'
import { deletedWithProgram } from './programs.js'
import { GoSources, packageOf } from './sources.js'
import { UNKNOWN } from './value-pool.js'

export const title = 'A feature gate was removed, locked or flipped'
export const page = 'go'

interface Gate extends Definition, Omit<GoGate, 'name'> {
  /** False if `name` is only that of a constant, whose value is out of sight. */
  readonly isResolved: boolean
  /** Another package names it, and so may well register it too. */
  readonly isBorrowed: boolean
}

const GATES: Kind<Gate> = {
  about: ABOUT_GATES,
  mayName: (constant, _, text) => new RegExp(`\\b${constant}[ =]+(\\w+\\.)?Feature\\b`).test(text),
  read: (pool) =>
    pool.homes.flatMap((home) =>
      home.parsed.gates.map((gate) => {
        const text = pool.text(gate.name, { home })
        const constant = typeof gate.name !== 'string' && gate.name.kind === 'constant' ? gate.name.name : undefined
        const isResolved = !text.includes(UNKNOWN)
        // By convention, a gate's constant has the gate's name.
        const name = isResolved ? text : (constant?.replace(/^\w+\./, '') ?? UNKNOWN)
        const traits = [`${gate.isOn} ${gate.isLocked}`]
        const isBorrowed = constant?.includes('.') ?? false
        return { ...gate, name, home, traits, isResolved, isBorrowed, missing: pool.missing.splice(0) }
      }),
    ),
}

/** Feature gates that are gone, newly locked, or have a new default. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const sources = await GoSources.of(change)
  const sides = await definitions(sources, GATES)
  if (!sides) return []
  const { base, head, isComplete } = sides
  const [before, after] = [groupBy(base, idOf), groupBy(head, idOf)]
  const arrivals = groupBy(
    head.filter((gate) => !before.has(idOf(gate))),
    ({ name }) => name,
  )
  const names = new Set(head.map(({ name }) => name))
  const tables = new Set(head.map(({ home }) => home.directory))
  const oldNames = new Set(base.map(({ name }) => name))
  const isUnseen = head.some(({ name, isResolved }) => !isResolved && !oldNames.has(name))
  const isDeleted = deletedWithProgram(sources.texts)
  const homes = new Set(base.map(({ home }) => home.directory))
  const nearby = addedCode(sources.texts.filter(({ path }) => homes.has(packageOf(path))))
  const mentions = new Set([...quotedIn(addedCode(sources.texts)), ...(nearby.match(/\w+/g) ?? [])])

  return [...before].flatMap(([id, copies]) => {
    const [was] = copies
    if (was.name === UNKNOWN) return []
    const now = after.get(id) ?? arrivals.get(was.name)
    if (now) return changed(copies, now, sides)
    // Each program may have its own table, but a table that is gone was merged into the other.
    if (names.has(was.name) && (was.isBorrowed || !tables.has(was.home.directory))) return []
    const doubt = [
      isDeleted(was.home.file) && 'as the whole program is deleted',
      !was.isResolved && 'though the package that names it may still register it',
      isUnseen && 'though a gate whose name cannot be worked out may be the same',
      // Another program's table, or a move to one, accounts for the mention.
      mentions.has(was.name) && !names.has(was.name) && 'though new code names it, and may still accept it',
      !isComplete && 'though a skipped file may define it',
    ].find((reason) => reason !== false)
    return [removed(was, doubt, sides)]
  })
}

function idOf({ name, home }: Gate): string {
  return `${home.directory} ${name}`
}

function removed(gate: Gate, doubt: string | undefined, sides: Sides<Gate>): RuleFinding {
  const subject = `The feature gate ${code(gate.name, 100)}`
  const effect = gate.isStrict ? 'cannot start the program' : 'get an error, or lose the setting without a word'
  return {
    key: ['removed', gate.name],
    severity: doubt ? 'notice' : 'breaking',
    ...sides.place(gate, 'base'),
    message: doubt
      ? `${subject} is no longer defined here, ${doubt}.`
      : `${subject} is removed. Those who still set it ${effect}.`,
    advice: gate.isLocked
      ? 'Announce the removal in the release notes: a locked gate can still be set to its default.'
      : 'Keep it defined for at least a release, or announce the removal in the release notes.',
  }
}

function changed(before: Group<Gate>, after: Group<Gate>, sides: Sides<Gate>): RuleFinding[] {
  const [now] = after
  const [subject, place] = [`The feature gate ${code(now.name, 100)}`, sides.place(now, 'head')]
  if (now.isOn === undefined || after.some(({ isOn }) => isOn !== now.isOn)) return []
  const [value, other] = [code(String(now.isOn)), code(String(!now.isOn))]
  const couldDiffer = before.every(({ isOn, isLocked }) => isLocked === false || isOn === !now.isOn)
  if (couldDiffer && after.every(({ isLocked }) => isLocked)) {
    const message = `${subject} is now locked to ${value}. Those who set it to ${other} cannot start the program.`
    const advice = 'Say in the release notes that the setting has to go before the upgrade.'
    return [{ key: ['locked', now.name], severity: 'breaking', ...place, message, advice }]
  }
  if (!before.every(({ isOn }) => isOn === !now.isOn)) return []
  const message = `${subject} is now ${now.isOn ? 'on' : 'off'} by default. Those who do not set it get other behaviour.`
  const advice = `Say in the release notes that setting it to ${other} keeps the old behaviour.`
  return [{ key: ['default', now.name], severity: 'notice', ...place, message, advice }]
}
