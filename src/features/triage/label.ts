import { NOTE_LABELS } from '../../core/labels.js'
import { code } from '../../core/text.js'
import { choices, findByName } from '../../framework/commands/choices.js'
import { defineCommand, type Request } from '../../framework/commands/command.js'
import { isSwitchedOn } from '../../framework/commands/permission.js'

/** Says who sets the label, if it is not for `/label` to touch. */
function ownerOf(label: string, { commands, config }: Request): string | undefined {
  const { labelNames, labels } = config
  const isAmong = (owned: readonly string[] = []): boolean =>
    owned.some((name) => (name.endsWith('/') ? labelNames.isUnder(label, name) : labelNames.has([label], name)))

  const command = commands.find((each) => isSwitchedOn(each, config) && isAmong(each.owns))
  if (command) return `with ${code(`/${command.name}`)}`
  const automatic = [
    'skew/',
    ...(config.releaseNotes.required ? NOTE_LABELS : []),
    ...(labels.size ? ['size/'] : []),
    ...labels.require.map((family) => `needs-${family}`),
  ]
  return isAmong(automatic) ? 'automatically' : undefined
}

function find(existing: readonly string[], { args, config }: Request): string | undefined {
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
  gather: (request, { reader }) => reader.labels((cached) => find(cached, request) !== undefined),
  decide(request, existing) {
    const found = find(existing, request)
    const owner = ownerOf(found ?? request.args, request)
    if (owner) return { problem: `${code(found ?? request.args, 60)} is set ${owner}.` }
    if (found) {
      return {
        effects: [{ kind: 'labels', add: request.isUndo ? [] : [found], remove: request.isUndo ? [found] : [] }],
      }
    }

    const free = existing.filter((name) => !ownerOf(name, request))
    const hint = free.length > 0 ? `Use ${choices(free, request.args)}.` : 'This repository has none that it can set.'
    return { problem: `${request.args ? `There is no label ${code(request.args, 60)}.` : 'It needs a label.'} ${hint}` }
  },
})
