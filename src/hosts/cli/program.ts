import { addBurndownCommand } from './burndown.js'
import { addCheckCommand } from './check.js'
import { addConfigCommand } from './config.js'
import { addDeliveriesCommand } from './deliveries.js'
import { addDoctorCommand } from './doctor.js'
import { addInitCommand } from './init.js'
import { addLabelsCommand } from './labels.js'
import { addNotesCommand } from './notes.js'
import { addRolloverCommand } from './rollover.js'
import { type AddCommand, runCommands } from './runner.js'
import { addServeCommand } from './serve.js'
import { addSetupCommand } from './setup.js'
import { addSkewCommand } from './skew.js'
import { addSweepCommand } from './sweep.js'
import type { ExitCode, Terminal } from './terminal.js'
import { addVersionOption } from './version.js'

/** Each imports its heavy parts when it runs, so that no command pays for another's. */
const COMMANDS: readonly AddCommand[] = [
  addVersionOption,
  addInitCommand,
  addSetupCommand,
  addServeCommand,
  addDoctorCommand,
  addCheckCommand,
  addSkewCommand,
  addSweepCommand,
  addBurndownCommand,
  addRolloverCommand,
  addNotesCommand,
  addLabelsCommand,
  addConfigCommand,
  addDeliveriesCommand,
]

export function runCli(args: readonly string[], terminal: Terminal): Promise<ExitCode> {
  return runCommands(COMMANDS, args, terminal)
}
