import { ALWAYS, both, type Cfg, isUsual, parseCfg, SOME_PLATFORMS, splitCall } from './cfg.js'

/** What an item's attributes and docs tell its users. */
export interface Attributes {
  cfg: Cfg
  isHidden?: boolean
  isDeprecated?: boolean
  isExperimental?: boolean
  isNonExhaustive?: boolean
  isMacroExport?: boolean
  /** The name under which a function is a procedural macro; empty for its own. */
  procMacro?: string
  /** From `#[path]`. An empty one stands for the usual file. */
  files?: string[]
  derives?: { readonly name: string; readonly cfg: Cfg }[]
  reprs?: string[]
  /** Attribute macros, which may rewrite the item. */
  macros?: string[]
}

const INERT =
  /^(allow|warn|deny|forbid|expect|inline|cold|must_use|track_caller|macro_use|no_mangle|export_name|link\w*|unsafe|default|automatically_derived|target_feature|rustfmt.*|clippy.*|diagnostic.*|serde|error|(tracing::)?instrument)$/
const EXPERIMENTAL_DOCS =
  /^[ \t]*\/\/[/!](?:[^\w\n]*(?:experimental\b|unstable(?: api| feature|[*:]|[ \t\r]*$))|.{0,200}\b(?:this|it)(?: \w+){0,2} is (?:still |currently |considered |highly |an |in )*\W{0,2}(?:experimental|unstable api|alpha\b(?! \w)|beta\b(?! \w)))/im

/** Each text is what stands between an attribute's brackets. */
export function readAttributes(texts: readonly string[], docs: string): Attributes {
  const found: Attributes = { cfg: ALWAYS }
  const read = (text: string, condition?: Cfg): void => {
    const [name, parts] = splitCall(text)
    const [first = '', ...rest] = parts
    if (name === 'cfg_attr') for (const part of rest) read(part, both(condition ?? ALWAYS, parseCfg(first)))
    else if (name === 'doc') found.isHidden ||= parts.includes('hidden') || undefined
    else if (condition?.length === 0) return
    else if (name === 'cfg') found.cfg = both(found.cfg, condition ? [[SOME_PLATFORMS]] : parseCfg(first))
    else if (name === 'test') found.cfg = []
    else if (name === 'deprecated') found.isDeprecated = true
    else if (name === 'non_exhaustive') found.isNonExhaustive ||= !condition || isUsual(condition)
    else if (name === 'macro_export') found.isMacroExport = true
    else if (/^proc_macro(_derive|_attribute)?$/.test(name)) found.procMacro = first
    else if (/(^|::)unstable$/.test(name)) found.isExperimental = true
    else if (name === 'repr') found.reprs = [...(found.reprs ?? []), ...parts]
    else if (name === 'path') found.files = [...(found.files ?? (condition ? [''] : [])), text.split('"')[1] ?? '']
    else if (name === 'derive') {
      const derives = parts.map((part) => ({ name: part.split('::').at(-1)?.trim() ?? '', cfg: condition ?? ALWAYS }))
      found.derives = [...(found.derives ?? []), ...derives]
    } else if (!INERT.test(name)) found.macros = [...(found.macros ?? []), name]
  }
  for (const text of texts) read(text)
  if (EXPERIMENTAL_DOCS.test(docs)) found.isExperimental = true
  return found
}
