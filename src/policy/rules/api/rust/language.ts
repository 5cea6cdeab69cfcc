import type { Language } from '../model.js'

export const language: Language = {
  outline: async () => [],
  packages: async () => [],
  qualify: (names) => names.join('.'),
  mismatch: () => undefined,
}
