/** The site that goes with an API: Enterprise Server has its API under `/api/v3`, and the others at `api.HOST`. */
export function webUrl(apiUrl: string): string {
  const { origin, pathname } = new URL(apiUrl)
  return pathname === '/' ? origin.replace('://api.', '://') : origin + pathname.replace(/\/api\/v3$/, '')
}

/** Where an organisation, or else the user who is signed in, manages their Apps. */
export function appsUrl(apiUrl: string, organisation: string | undefined): string {
  return `${webUrl(apiUrl)}${organisation ? `/organizations/${organisation}` : ''}/settings/apps`
}
