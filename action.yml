name: Plimsoll
description: Release triage by slash command, lifecycle sweeps, and compatibility warnings on pull requests.
branding:
  icon: anchor
  color: blue

inputs:
  token:
    description: The token to act with.
    default: ${{ github.token }}
  command:
    description: A command to run on this repository, such as `sweep --apply` or `burndown --milestone v1.13`.
    default: ""

outputs:
  result:
    description: The JSON that the command line would print.

runs:
  using: node24
  main: dist/action/index.mjs
