import { isNull, nodeAt, type YamlNode } from '../policy/formats/yaml.js'
import { entriesAt, type InitNote, isLabelName } from './checkout.js'
import type { WorkflowStep } from './steps.js'

const MAX_DAYS = 36_500

/** One step's inputs, read as actions/stale reads them. Whatever is not read exactly gets a note. */
export class StaleInputs {
  readonly #nodes: Map<string, YamlNode>
  readonly #asked = new Set<string>()

  constructor(
    private readonly step: WorkflowStep,
    private readonly notes: InitNote[],
  ) {
    const given = entriesAt(step.node, 'with').filter(([, node]) => !isEmpty(node))
    this.#nodes = new Map(given.map(([name, node]) => [name.toLowerCase(), node]))
    const block = nodeAt(step.node, 'with')
    if (block && block.kind !== 'map') this.hold('with', 'is not a mapping of inputs')
  }

  note(name: string, text: string, holdsSweeps = false): void {
    const { line } = this.#nodes.get(name) ?? this.step.node
    this.notes.push({ path: this.step.path, line, text: `${name} ${text}`, holdsSweeps })
  }

  hold(name: string, text: string): void {
    this.note(name, text, true)
  }

  /** A variant for issues or pull requests replaces the general input. */
  choose(variant: string, general: string): string {
    this.#asked.add(general)
    return this.#nodes.has(variant) ? variant : general
  }

  /** Whether it is set to anything but its default, be that an expression. */
  differs(name: string, usual?: RegExp): boolean {
    this.#asked.add(name)
    const node = this.#nodes.get(name)
    return node !== undefined && !(node.kind === 'scalar' && usual?.test(node.text.trim()))
  }

  text(name: string, { decidesWhatIsSwept = true } = {}): string | undefined {
    this.#asked.add(name)
    const node = this.#nodes.get(name)
    if (!node) return undefined
    if (node.kind === 'scalar' && !node.text.includes('${{')) return node.text.trim()
    const cause = node.kind === 'scalar' ? 'holds an expression, which only GitHub can work out' : 'is not text'
    this.note(name, `is not carried over: it ${cause}`, decidesWhatIsSwept)
    return undefined
  }

  isOn(name: string): boolean {
    const text = this.text(name)
    const node = this.#nodes.get(name)
    // The runner turns YAML's True into "true", and passes a quoted "True" as it is.
    const value = node?.kind === 'scalar' && node.isPlain ? text?.toLowerCase() : text
    if (value === undefined || value === 'false') return false
    if (value !== 'true') this.hold(name, `is "${value}", which is neither true nor false`)
    return true
  }

  /** `false` is never, which is also what an unreadable number becomes. */
  days(name: string, usual: number, round: (days: number) => number): number | false {
    if (!this.differs(name)) return usual
    const text = this.text(name)
    if (text === undefined) return false
    if (!/^[+-]?(\d+\.?\d*|\.\d+)$/.test(text)) {
      this.hold(name, `is not carried over: "${text}" is not a number`)
      return false
    }
    const given = Number(text)
    if (given < 0) return false
    if (given > MAX_DAYS) {
      this.note(name, 'is over a century, and became never')
      return false
    }
    const days = Math.max(1, round(given))
    if (days !== given) this.note(name, `is ${text}, and became ${days}: Plimsoll waits whole days, and at least one`)
    return days
  }

  labels(name: string): string[] {
    const names = (this.text(name) ?? '').split(',').flatMap((label) => label.trim() || [])
    for (const label of names.filter((each) => !isLabelName(each))) {
      const hint = label.includes('\n') ? ': separate labels with commas, not lines' : ''
      this.hold(name, `has "${label}", which cannot be a label${hint}`)
    }
    return [...new Set(names.filter(isLabelName))]
  }

  unasked(): string[] {
    return [...this.#nodes.keys()].filter((name) => !this.#asked.has(name))
  }
}

function isEmpty(node: YamlNode): boolean {
  return isNull(node) || (node.kind === 'scalar' && node.text.trim() === '')
}
