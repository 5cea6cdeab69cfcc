function info(gitVersion: string) {
  const [major, minor] = gitVersion.slice(1).split('.')
  return {
    major,
    minor: `${minor}+`,
    gitVersion,
    gitCommit: '0123456789abcdef0123456789abcdef01234567',
    gitTreeState: 'clean',
    buildDate: '2024-05-14T10:50:53Z',
    goVersion: 'go1.22.2',
    compiler: 'gc',
    platform: 'linux/amd64',
  }
}

function struct(version: string) {
  const fields = Object.entries(info(version)).map(
    ([key, value]) => `${key[0]!.toUpperCase()}${key.slice(1)}:"${value}"`,
  )
  return `version.Info{${fields.join(', ')}}`
}

function mapping(version: string) {
  const lines = Object.entries(info(version)).map(([key, value]) => `  ${key}: ${value}\n`)
  return lines.sort().join('')
}

const data = (client: string, server: string) => ({
  clientVersion: info(client),
  kustomizeVersion: 'v5.0.4',
  serverVersion: info(server),
})

/** What `kubectl version` prints, in each of its forms. */
export const KUBECTL_FORMS = {
  short: (client, server) => `Client Version: ${client}\nKustomize Version: v5.0.4\nServer Version: ${server}\n`,
  old: (client, server) => `Client Version: ${struct(client)}\nServer Version: ${struct(server)}\n`,
  json: (client, server) => JSON.stringify(data(client, server), null, 2),
  compactJson: (client, server) => JSON.stringify(data(client, server)),
  yaml: (client, server) =>
    `clientVersion:\n${mapping(client)}kustomizeVersion: v5.0.4\nserverVersion:\n${mapping(server)}`,
} satisfies Record<string, (client: string, server: string) => string>
