import { readFileSync } from 'node:fs'

interface PackageJson {
  readonly version: string
  readonly repository: { readonly url: string }
}

/** Plimsoll's own `package.json`. */
export function readPackage(): PackageJson {
  return JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url), 'utf8')) as PackageJson
}
