import { NOTE_LABELS } from '../../core/labels.js'
import { code } from '../../core/text.js'
import { choices, findByName } from '../../framework/commands/choices.js'
import { defineCommand } from '../../framework/commands/command.js'
import { isSwitchedOn } from '../../framework/commands/permission.js'
import type { CommandInput } from '../../framework/context.js'

/** Says who sets the label, if it is not for `/label` to touch. */
function ownerOf(label: string, { commands, config }: CommandInput): string | undefined {
  const { labelNames, labels } = config
  const isOwned = (owned: readonly string[] = []): boolean =>
    owned.some((name) => (name.endsWith('/') ? labelNames.isUnder(label, name) : labelNames.has([label], name)))

  const command = commands.find((each) => isSwitchedOn(each, config) && isOwned(each.owns))
  if (command) return `with ${code(`/${command.name}`)}`
  const automatic = [
    'skew/',
    ...(config.releaseNotes.required ? NOTE_LABELS : []),
    ...(labels.size ? ['size/'] : []),
    ...labels.require.map((family) => `needs-${family}`),
  ]
  return isOwned(automatic) ? 'automatically' : undefined
}

function find(existing: readonly string[], { args, config }: CommandInput): string | undefined {
  return findByName(existing, config.labelNames.spelling(args), (name) => name)
}

export const label = defineCommand({
  name: 'label',
  undo: 'remove-label',
  usage: ['/label NAME', '/remove-label NAME'],
  summary: 'Adds or removes a label that the repository has, unless another command or feature owns it.',
  examples: ['/label release-blocker', '/remove-label needs design'],
  audience: ['triage'],
  aspect: 'labels',
  gather: (input, { reader }) => reader.labels((cached) => find(cached, input) !== undefined),
  decide(input, existing) {
    const found = find(existing, input)
    const owner = ownerOf(found ?? input.args, input)
    if (owner) return { problem: `${code(found ?? input.args, 60)} is set ${owner}.` }
    const { isUndo } = input
    if (found) return { effects: [{ kind: 'labels', add: isUndo ? [] : [found], remove: isUndo ? [found] : [] }] }

    const free = existing.filter((name) => !ownerOf(name, input))
    const hint = free.length > 0 ? `Use ${choices(free, input.args)}.` : 'This repository has none that it can set.'
    return { problem: `${input.args ? `There is no label ${code(input.args, 60)}.` : 'It needs a label.'} ${hint}` }
  },
})
