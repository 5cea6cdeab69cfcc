import { readFileSync } from 'node:fs'
import type { Command } from 'commander'

export function addVersionOption(program: Command): void {
  const manifest = readFileSync(new URL('../../../package.json', import.meta.url), 'utf8')
  program.version((JSON.parse(manifest) as { version: string }).version, '-V, --version', 'print the version')
}
