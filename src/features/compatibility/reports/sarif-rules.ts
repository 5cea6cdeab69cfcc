/** The titles of alerts. A family that is not here goes by its name. */
const TITLES: Readonly<Record<string, string>> = {
  channel: "A release channel's recommendations disagree",
  dependency: 'A Kubernetes library moved to another minor',
  protocol: 'A wire protocol changed version',
  crd: 'A custom resource definition changed',
  proto: 'A protobuf schema changed',
  openapi: 'An OpenAPI description changed',
  flag: 'A command-line flag was removed or deprecated',
  'config-field': 'A serialized field was removed',
  'removed-api': 'A manifest uses an API that some clusters do not serve',
  'version-floor': 'A minimum version rose',
  area: 'A path that is sensitive to version skew changed',
  'api-docs': 'An API changed without its docs',
  pair: 'Two values that must agree came apart',
}

/** A family as a SARIF `reportingDescriptor`. GitHub requires all three of its texts. */
export function describeRule(family: string): object {
  const title = TITLES[family] ?? `The ${family} rule found a compatibility risk`
  return {
    id: family,
    shortDescription: { text: title },
    fullDescription: {
      text: `${title}. An error means that something which works today will or may stop working; a note deserves a look.`,
    },
    help: {
      text: `Each alert says what to do. To turn this rule down, set compatibility.rules.${family} to notice or off in .github/plimsoll.yml, or list the path under compatibility.ignore.`,
    },
    properties: { tags: ['compatibility'] },
  }
}
