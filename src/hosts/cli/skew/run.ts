import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import { CONFIG_PATHS } from '../../../config/paths.js'
import { UsageError } from '../../../core/errors.js'
import { printableJson } from '../../../core/text.js'
import { versionsIn } from '../../../policy/skew/arguments.js'
import { checkSkew } from '../../../policy/skew/check.js'
import type { ComponentVersion } from '../../../policy/skew/instance.js'
import { kubectlOutputsIn, versionsOf } from '../../../policy/skew/kubectl-output.js'
import type { SkewWindow } from '../../../policy/skew/window.js'
import { verdictText } from '../../../policy/skew/wording.js'
import { EXIT, type ExitCode, type Terminal } from '../terminal.js'

interface SkewFlags {
  readonly upgradeTo?: string
  readonly config?: string
  readonly format: 'text' | 'json'
}

const MAX_INPUT_BYTES = 1024 * 1024

export async function run(terminal: Terminal, words: readonly string[], flags: SkewFlags): Promise<ExitCode> {
  const named = versionsIn(words.filter((word) => word !== '-').join(' '))
  const components = await ownComponents(flags.config, terminal.env)
  const piped = words.includes('-') ? await pipedVersions(terminal.stdin) : []

  const verdict = checkSkew([...piped, ...named], { components, upgradeTo: flags.upgradeTo })
  terminal.stdout.write(flags.format === 'json' ? printableJson(verdict) : `${verdictText(verdict)}\n`)
  return verdict.supported ? EXIT.ok : EXIT.no
}

async function ownComponents(given: string | undefined, env: Terminal['env']): Promise<readonly SkewWindow[]> {
  const file = given ?? CONFIG_PATHS.find((path) => existsSync(path))
  if (file === undefined) return []

  const { NOTHING_CHECKED, readConfigFile, validConfig } = await import('../config-file.js')
  const { compatibility } = validConfig(await readConfigFile(file, { env, clone: dirname(file) }), NOTHING_CHECKED)
  return (compatibility && compatibility.components) || []
}

async function pipedVersions(stdin: NodeJS.ReadableStream): Promise<ComponentVersion[]> {
  const chunks: Buffer[] = []
  let bytes = 0
  for await (const chunk of stdin) {
    bytes += Buffer.byteLength(chunk)
    if (bytes > MAX_INPUT_BYTES) throw new UsageError('The input is over the limit of 1 MB.')
    chunks.push(Buffer.from(chunk))
  }

  const [output, ...others] = kubectlOutputsIn(Buffer.concat(chunks).toString())
  if (!output) {
    throw new UsageError(
      'The input is not `kubectl version` output with both a client and a server version. Did kubectl reach the cluster?',
    )
  }
  if (others.some(({ client, server }) => client !== output.client || server !== output.server)) {
    throw new UsageError('The input holds several different outputs of `kubectl version`. Give one at a time.')
  }
  return versionsOf(output)
}
