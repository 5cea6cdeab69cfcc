import type { Binding, Module } from './declarations.js'
import { isPublicName } from './marks.js'

export function outlineOf({ bindings, stars, all, dynamic }: Module, path: string): string[] {
  const isPackage = /__init__\.pyi?$/.test(path)
  const referenced = new Set([...bindings.values()].flatMap(referencesOf).map((name) => name.split('.')[0]))
  const matters = (name: string, binding: Binding): boolean => {
    if (referenced.has(name) || all?.names.has(name) || name === '__getattr__' || binding.kind === 'class') return true
    if (binding.kind !== 'import') return isPublicName(name) && !(binding.kind === 'value' && binding.isInternal)
    return Boolean(binding.isExplicit) || (isPackage && !all)
  }
  return [
    ...[...bindings].flatMap(([name, binding]) => (matters(name, binding) ? linesOf(name, binding) : [])),
    ...stars.map(({ module }) => `* ${module}`),
    ...[...(all?.names.keys() ?? []), ...(all?.modules ?? [])].map((name) => `__all__ ${name}`),
    // A new `__all__` narrows what `import *` gives.
    `${dynamic} ${all?.isPartial}`,
  ]
}

function referencesOf(binding: Binding): readonly string[] {
  if (binding.kind === 'class') return binding.bases
  return binding.kind === 'value' && binding.alias ? [binding.alias] : []
}

function linesOf(name: string, binding: Binding): string[] {
  const line = [name, binding.kind, binding.isTypeOnly, ...factsOf(binding)].join()
  if (binding.kind !== 'class') return [line]
  const isProtocol = binding.bases.some((base) => base.endsWith('Protocol'))
  // Even adding one of these can break users, so they belong to the class's own line.
  const demanding = [...binding.members].filter(
    ([key, member]) =>
      isProtocol ||
      /^__(init|new|getattr)__$/.test(key) ||
      (member.kind === 'value' ? member.parameter : 'isAbstract' in member && member.isAbstract),
  )
  const members = [...binding.members].filter(([key]) => isPublicName(key) || /^__(init|new)__$/.test(key))
  return [
    `${line} ${demanding.map(([key]) => key).join()}`,
    ...members.flatMap(([key, member]) => linesOf(`${name}.${key}`, member)),
  ]
}

function factsOf(binding: Binding): (string | boolean | undefined)[] {
  switch (binding.kind) {
    case 'import':
      return [binding.module, binding.name]
    case 'property':
      return [binding.isWritable]
    case 'value':
      return [binding.alias, binding.isLiteral, JSON.stringify(binding.parameter)]
    case 'class':
      return [binding.metaclass, binding.makes, ...binding.bases, ...binding.decorators]
    case 'function': {
      const signatures = binding.signatures.map(({ parameters }) =>
        parameters
          .map(({ name, passedBy = '', isOptional }) => `${passedBy[0]}${isOptional ? '?' : ' '}${name}`)
          .join(' '),
      )
      return [binding.isAsync, binding.needsInstance, ...binding.decorators, ...signatures]
    }
  }
}
