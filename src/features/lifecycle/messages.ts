import { type LifecycleSettings, lifecycleFor } from '../../config/lifecycle.js'
import type { Config } from '../../config/schema.js'
import type { OpenItem } from '../../core/backlog.js'
import { nounFor } from '../../core/item.js'
import { code, count } from '../../core/text.js'
import { type LifecycleStep, STAGE_LABELS, type Stage, stepAfter, type WaitingStep } from './steps.js'

/** No line starts with a slash, which another bot would take for a command. */
export function commentFor(
  step: LifecycleStep | WaitingStep,
  item: Pick<OpenItem, 'isPull' | 'author'>,
  config: Config,
): string {
  const settings = lifecycleFor(config, item.isPull)
  const custom = settings.messages[step]
  if (custom !== undefined) return custom

  const noun = nounFor(item)
  const answer = item.isPull ? 'leave a comment or push a commit' : 'leave a comment'
  if (step === 'remind') {
    const days = settings.waiting && settings.waiting.closeAfter
    const end = days ? ` Without one, it will be closed in ${count(days, 'day')}.` : ''
    return `@${item.author.login}, this ${noun} is waiting for an answer from you.${end}\n\nTo keep it going, ${answer}.`
  }
  if (step === 'close' || step === 'closeWaiting') {
    const why = step === 'close' ? 'has stayed quiet since the last notice' : 'has had no answer from its author'
    const howToReopen = isServed('reopen', config)
      ? 'comment `/reopen` to open it again'
      : 'say so here, and a maintainer can open it again'
    return `This ${noun} ${why}, so it is being closed. That is no judgement of its worth.\n\nIf it still matters, ${howToReopen}. Thank you for taking the time.`
  }

  const quiet = step === 'stale' ? 'has been quiet for a while' : 'is still quiet'
  const news = `This ${noun} ${quiet}, so it is now marked ${labelOf(step, config)}. ${whatComesNext(step, settings, config)}`
  return `${news}\n\nIf it still matters, ${answer}: that takes the label off and restarts the clock.`
}

function whatComesNext(stage: Stage, settings: LifecycleSettings, config: Config): string {
  const next = stepAfter(stage, settings)
  if (!next) return 'It will stay open.'
  const wait = count(next.days, 'day')
  if (next.step === 'close') return `If nothing happens, it will be closed in ${wait}.`

  const last = stepAfter(next.step, settings)
  const end = last ? `and closed ${count(last.days, 'day')} after that` : 'but stay open'
  return `If nothing happens, it will be marked ${labelOf(next.step, config)} in ${wait}, ${end}.`
}

function labelOf(stage: Stage, config: Config): string {
  return code(config.labelNames.spelling(STAGE_LABELS[stage]))
}

/** Whether the command is on, and open to its usual audience. */
function isServed(command: string, { commands }: Config): boolean {
  return commands !== false && commands[command] === undefined
}
