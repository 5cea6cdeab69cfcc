import type { Marks } from './declarations.js'

const UNSTABLE_WORD = /experimental|provisional|unstable|\b(beta|alpha)\b/i
const EXPERIMENTAL =
  /\b(is|are|as|considered) (still |currently |highly )?(an? |in )?\**(experimental|provisional|unstable|beta\b|alpha\b)|\b(experimental|provisional|unstable|beta) (api|feature|module)|^[ \t"'*!.[(]{0,40}(experimental|provisional)\b/im
const INTERNAL =
  /^\w?["'\s]+(an? )?(internal|private)\b|\b(for internal use|internal use only|not (considered )?(a )?part of (the|our|its) (\w+ )?public|(module|class|function|method) is (considered )?(an? )?(internal|private))/i
/** Further down, a docstring speaks of its parameters. */
const SUMMARY_LENGTH = 400

export function marksOf(docstring: string, decorators: readonly string[] = [], body = ''): Marks {
  const names = decorators.map((decorator) => decorator.split('(')[0]).join(' ')
  return {
    isDeprecated:
      /deprecated/i.test(names) || /deprecated::|^\w?["'\s]+deprecated/i.test(docstring) || /Deprecat/.test(body),
    isExperimental: UNSTABLE_WORD.test(names) || (UNSTABLE_WORD.test(docstring) && EXPERIMENTAL.test(docstring)),
    isInternal:
      /\b(internal|private)(_api)?\b/.test(names) ||
      docstring.includes(':meta private:') ||
      INTERNAL.test(docstring.slice(0, SUMMARY_LENGTH)),
  }
}

/** The special methods that give an object syntax which it would otherwise lack. */
const OPERATOR =
  /^__(call|a?iter|a?next|a?enter|a?exit|await|len|(get|set|del)item|[lg][te]|r?(add|sub|mul|matmul|truediv|floordiv|mod|pow|and|x?or|[lr]shift)|neg|abs|invert|int|float|index|bytes|fspath)__$/

export function isPublicName(name: string): boolean {
  return !name.startsWith('_') || name === '__version__' || OPERATOR.test(name)
}

export function isPublicModule(name: string): boolean {
  return !/^(_.*|tests?|test_.*|.*_tests?|conftest|internals?|private|vendor(ed)?|third_party|migrations|examples?)$/.test(
    name,
  )
}

/** Whether a module is public, and so is each package around it. */
export function isPublicPath(dotted: string): boolean {
  return dotted.split('.').every(isPublicModule)
}

export function isExperimentalName(name: string): boolean {
  return /^((experimental|unstable)(_.*)?|v\d+(p\d+)?(alpha|beta)\d*)$/.test(name)
}
