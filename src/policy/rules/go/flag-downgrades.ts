import { groupBy } from '../../../core/grouping.js'
import { code } from '../../../core/text.js'
import type { GoFlags } from '../../formats/go/flags.js'
import { deletedWithProgram } from './programs.js'
import { type GoVersions, importedDirectories, packageOf } from './sources.js'

/** Why flags that left a file are only worth a notice. `message` continues "… no longer defined here". */
export interface Downgrade {
  readonly line?: number
  readonly message: string
  readonly advice: string
}

type Registrar = GoFlags['registrars'][number]

const IF_NOT = 'If not, those who pass a missing flag cannot start the program.'
const COMPARE = "Compare the program's `--help` before and after this change."

export function downgrades(
  files: readonly GoVersions[],
  texts: readonly GoVersions<string>[],
  isComplete: boolean,
): (file: GoVersions) => Downgrade | undefined {
  const isDeleted = deletedWithProgram(texts)
  const calls = new Map(files.map((file) => [file, newRegistrar(file)]))
  // A deleted file calls nothing: its work is taken over in its package, or by those who imported that.
  const heirs = new Map<string, Registrar>()
  for (const [{ path, base }, call] of calls) {
    const imported = [...(base?.imports.values() ?? [])].flatMap(importedDirectories)
    if (call) for (const directory of [packageOf(path), ...imported]) heirs.set(directory, call)
  }

  return (file) => {
    const directory = packageOf(file.basePath)
    if (isDeleted(file)) {
      const message = ', as the whole program is deleted. Those who run it need something else.'
      return { message, advice: 'Say in the release notes what replaces it.' }
    }
    const call = file.head ? calls.get(file) : heirs.get(directory)
    if (call) {
      const message = `, though the new call of ${code(call.written, 100)} may take that over. ${IF_NOT}`
      return { ...(file.head && { line: call.line }), message, advice: COMPARE }
    }
    return isComplete
      ? undefined
      : { message: `, though a skipped file may take that over. ${IF_NOT}`, advice: COMPARE }
  }
}

function newRegistrar({ base, head }: GoVersions): Registrar | undefined {
  const before = groupBy(base?.flags.registrars ?? [], ({ callee }) => callee)
  const after = groupBy(head?.flags.registrars ?? [], ({ callee }) => callee)
  return [...after].find(([callee, calls]) => calls.length > (before.get(callee)?.length ?? 0))?.[1].at(-1)
}
