/** Where a config may be, in order of preference. */
export const CONFIG_PATHS = ['.github/plimsoll.yml', '.github/plimsoll.yaml'] as const

export function isConfigPath(path: string | undefined): boolean {
  return CONFIG_PATHS.some((candidate) => candidate === path)
}
