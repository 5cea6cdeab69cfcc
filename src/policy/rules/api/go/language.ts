import { code } from '../../../../core/text.js'
import { parseGoFile } from '../../../formats/go/file.js'
import type { Language } from '../model.js'
import { UNREADABLE } from '../tree.js'
import { outlineOf } from './loading.js'
import { type GoType, mismatch } from './mismatch.js'
import { parseModulePath } from './modules.js'
import { packages } from './packages.js'
import { EXPOSED } from './symbols.js'
import type { GoSymbol } from './values.js'

export const language: Language<GoType> = {
  async outline(tree, path) {
    if (!path.endsWith('.go')) {
      const module = path.endsWith('go.mod') ? await tree.peek(path, parseModulePath) : undefined
      return module === UNREADABLE ? undefined : [module?.name ?? '']
    }
    const file = await tree.peek(path, parseGoFile)
    if (!file || file === UNREADABLE) return undefined
    return file.name === 'main' ? ['main'] : [`${file.name} ${file.systems.join()}`, ...outlineOf(file).keys()]
  },
  packages,
  qualify(names) {
    const at = names.findLastIndex((name) => name.startsWith(EXPOSED))
    if (at < 0) return code(names.join('.'))
    const first = names.findIndex((name) => name.startsWith(EXPOSED))
    return `${code(names.slice(at).join('.').slice(1))}, which ${code(names.slice(0, first).join('.'))} exposes,`
  },
  mismatch,
  differences: (base: GoSymbol, head: GoSymbol) => base.differences?.(head) ?? [],
}
