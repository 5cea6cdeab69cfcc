import type { Checkout, InitNote } from './checkout.js'
import { readStaleStep, type StaleSettings, USUAL_LABEL } from './stale-step.js'
import { stepsUsing } from './steps.js'

export interface StaleImport {
  /** The workflows that use actions/stale. */
  readonly paths: readonly string[]
  readonly issues: StaleSettings | undefined
  readonly pulls: StaleSettings | undefined
  /** The names of the stale label. The first is the one to write. */
  readonly labels: readonly string[]
  readonly isEnabled: boolean
}

export function importStale(checkout: Checkout, allNotes: InitNote[]): StaleImport | undefined {
  const unread: InitNote[] = []
  const steps = stepsUsing('actions/stale', checkout, unread)
  const notes: InitNote[] = unread.map((note) => ({ ...note, holdsSweeps: true }))
  const read = steps.map((step) => readStaleStep(step, notes))

  const [issues, pulls] = (['issues', 'pulls'] as const).map((kind) => {
    const [first, ...others] = markersFirst(read.map((sweeps) => sweeps[kind]))
    const noun = kind === 'issues' ? 'issues' : 'pull requests'
    for (const other of others) {
      notes.push(noteOn(other, `this step's rules for ${noun} are not carried over: another step's were`, true))
    }
    return first
  })

  const [written, other] = markersFirst([issues, pulls])
  const labels = written ? [written.label] : []
  if (written && other && written.label.toLowerCase() !== other.label.toLowerCase()) {
    labels.push(other.label)
    // A label that people set by hand, such as "needs info", would start to close the other kind of item too.
    const isSetByHand = [written, other].some(({ staleAfter, label }) => !staleAfter && label !== USUAL_LABEL)
    const text = `"${written.label}" and "${other.label}" now both mean stale, on issues and pull requests alike; the first is written`
    notes.push(noteOn(other, text, isSetByHand))
  }

  allNotes.push(...notes)
  if (steps.length === 0) return undefined
  const isEnabled = written !== undefined && !notes.some(({ holdsSweeps }) => holdsSweeps)
  return { paths: [...new Set(steps.map(({ path }) => path))], issues, pulls, labels, isEnabled }
}

/** A sweep that marks items says more about a repository than one that only closes what people marked. */
function markersFirst(sweeps: readonly (StaleSettings | undefined)[]): StaleSettings[] {
  return sweeps.filter((sweep) => sweep !== undefined).sort((a, b) => Number(!a.staleAfter) - Number(!b.staleAfter))
}

function noteOn({ step }: StaleSettings, text: string, holdsSweeps: boolean): InitNote {
  return { path: step.path, line: step.node.line, text, holdsSweeps }
}
