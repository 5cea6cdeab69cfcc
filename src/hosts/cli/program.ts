import { addBurndownCommand } from './burndown/command.js'
import { addCheckCommand } from './check/command.js'
import { addConfigCommand } from './config/command.js'
import { addDeliveriesCommand } from './deliveries/command.js'
import { addDoctorCommand } from './doctor/command.js'
import { addInitCommand } from './init/command.js'
import { addLabelsCommand } from './labels/command.js'
import { addNotesCommand } from './notes/command.js'
import { readPackage } from './package.js'
import { addQueueCommand } from './queue/command.js'
import { addReleaseCommand } from './release/command.js'
import { addRolloverCommand } from './rollover/command.js'
import { runCommands } from './runner.js'
import { addServeCommand } from './serve/command.js'
import { addSetupCommand } from './setup/command.js'
import { addSkewCommand } from './skew/command.js'
import { addSweepCommand } from './sweep/command.js'
import type { AddCommand, ExitCode, Terminal } from './terminal.js'
import { addTriageCommand } from './triage/command.js'

const COMMANDS: readonly AddCommand[] = [
  // `release` has a --version of its own.
  (program) => program.enablePositionalOptions().version(readPackage().version, '-V, --version', 'print the version'),
  addInitCommand,
  addSetupCommand,
  addServeCommand,
  addDoctorCommand,
  addCheckCommand,
  addSkewCommand,
  addTriageCommand,
  addQueueCommand,
  addSweepCommand,
  addBurndownCommand,
  addRolloverCommand,
  addNotesCommand,
  addReleaseCommand,
  addLabelsCommand,
  addConfigCommand,
  addDeliveriesCommand,
]

export function runCli(args: readonly string[], terminal: Terminal): Promise<ExitCode> {
  return runCommands(COMMANDS, args, terminal)
}
