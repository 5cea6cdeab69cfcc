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
    description: For workflow_dispatch, a command to run on this repository, such as `sweep --apply`.
    default: ""

outputs:
  result:
    description: The JSON that the command line would print.

runs:
  using: node24
  main: dist/action/index.mjs
