/** Where a config may be, in order of preference. */
export const CONFIG_PATHS = ['.github/plimsoll.yml', '.github/plimsoll.yaml'] as const

export function isConfigPath(path: string | undefined): boolean {
  return CONFIG_PATHS.some((candidate) => candidate === path)
}

/** Whether `_extends` may name the file. Were any file allowed, an error could quote from one that is no config. */
export function isExtendablePath(path: string): boolean {
  return /plimsoll/i.test(path) && /\.ya?ml$/i.test(path) && !path.startsWith('.github/workflows/')
}
