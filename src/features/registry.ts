import type { Config } from '../config/schema.js'
import type { Command } from '../framework/commands/command.js'
import { burndown } from './burndown/command.js'
import { cherryPick } from './cherry-pick/command.js'
import { skewAccept } from './compatibility/accept-command.js'
import { hold } from './gate/hold-command.js'
import { close } from './lifecycle/close-command.js'
import { lifecycle } from './lifecycle/lifecycle-command.js'
import { reopen } from './lifecycle/reopen-command.js'
import { releaseNoteNone } from './release-notes/none-command.js'
import { approve } from './review/approve-command.js'
import { lgtm } from './review/lgtm-command.js'
import { skew } from './skew/command.js'
import { assign } from './triage/assign.js'
import { cc } from './triage/cc.js'
import { goodFirstIssue, help } from './triage/help-wanted.js'
import { kind } from './triage/kind.js'
import { label } from './triage/label.js'
import { milestone } from './triage/milestone.js'
import { plimsoll } from './triage/plimsoll.js'
import { prefixCommand } from './triage/prefix.js'
import { priority } from './triage/priority.js'
import { retitle } from './triage/retitle.js'
import { triage } from './triage/triage.js'

/** In the order in which help lists them. */
export const BUILT_IN_COMMANDS: readonly Command[] = [
  priority,
  milestone,
  close,
  reopen,
  lifecycle,
  kind,
  prefixCommand('area', 'storage'),
  prefixCommand('sig', 'node'),
  triage,
  label,
  help,
  goodFirstIssue,
  assign,
  cc,
  retitle,
  hold,
  lgtm,
  approve,
  releaseNoteNone,
  cherryPick,
  burndown,
  skew,
  skewAccept,
  plimsoll,
]

export function commandsFor(config: Config): Command[] {
  return [...BUILT_IN_COMMANDS, ...config.labels.prefixes.map((prefix) => prefixCommand(prefix))]
}
