type When = string | number | Date

/** From "Thu, 03 Dec 2026 …": in UTC like all of the report, and the same in every locale. */
const partsOf = (when: When): string[] => new Date(when).toUTCString().split(' ').slice(1, 4)

export const fullDate = (when: When): string => partsOf(when).join(' ').replace(/^0/, '')
export const dayAndMonth = (when: When): string => partsOf(when).slice(0, 2).join(' ').replace(/^0/, '')
export const monthAndYear = (when: When): string => partsOf(when).slice(1).join(' ')
