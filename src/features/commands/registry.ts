import type { Config } from '../../config/schema.js'
import type { Command } from './command.js'
import { approve } from './definitions/approve.js'
import { assign } from './definitions/assign.js'
import { burndown } from './definitions/burndown.js'
import { cc } from './definitions/cc.js'
import { cherryPick } from './definitions/cherry-pick.js'
import { close } from './definitions/close.js'
import { goodFirstIssue, help } from './definitions/help-wanted.js'
import { hold } from './definitions/hold.js'
import { kind } from './definitions/kind.js'
import { label } from './definitions/label.js'
import { lgtm } from './definitions/lgtm.js'
import { lifecycle } from './definitions/lifecycle.js'
import { milestone } from './definitions/milestone.js'
import { plimsoll } from './definitions/plimsoll.js'
import { prefixCommand } from './definitions/prefix.js'
import { priority } from './definitions/priority.js'
import { releaseNoteNone } from './definitions/release-note-none.js'
import { reopen } from './definitions/reopen.js'
import { retitle } from './definitions/retitle.js'
import { skew } from './definitions/skew.js'
import { skewAccept } from './definitions/skew-accept.js'
import { triage } from './definitions/triage.js'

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
