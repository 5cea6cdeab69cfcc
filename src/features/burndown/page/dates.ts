const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec']

type When = string | number | Date

/** "3 Dec", in UTC like all of the report. */
export function dayAndMonth(when: When): string {
  const date = new Date(when)
  return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]}`
}

export function monthAndYear(when: When): string {
  const date = new Date(when)
  return `${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`
}

export function fullDate(when: When): string {
  return `${new Date(when).getUTCDate()} ${monthAndYear(when)}`
}
