import { addBurndownCommand } from './burndown/command.js'
import { addCheckCommand } from './check/command.js'
import { addConfigCommand } from './config/command.js'
import { addDeliveriesCommand } from './deliveries/command.js'
import { addDoctorCommand } from './doctor/command.js'
import { addInitCommand } from './init/command.js'
import { addLabelsCommand } from './labels/command.js'
import { addNotesCommand } from './notes/command.js'
import { addRolloverCommand } from './rollover/command.js'
import { type AddCommand, runCommands } from './runner.js'
import { addServeCommand } from './serve/command.js'
import { addSetupCommand } from './setup/command.js'
import { addSkewCommand } from './skew/command.js'
import { addSweepCommand } from './sweep/command.js'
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
