# yaml-language-server: $schema=../plimsoll.schema.json
version: 1

labels:
  size: true
  require: [kind]
  titles:
    kind/bug: [fix]
    kind/feature: [feat]
    kind/documentation: [docs]
  paths:
    area/commands: ["src/features/commands/**"]
    area/compatibility: ["src/policy/**", "src/features/compatibility/**"]
    area/lifecycle: ["src/features/lifecycle/**"]
    area/server: ["src/hosts/server/**", "src/store/**"]

compatibility:
  areas:
    - name: Stored formats
      paths: ["src/core/marker.ts", "src/store/*schema.ts", "src/config/**"]
      advice: Whatever a released Plimsoll stored must open whole. Add a tested migration, and never edit an old one.
    - name: Public interface
      paths: ["src/policy/index.ts", "src/hosts/cli/**"]
      advice: Exports, commands, flags and JSON fields that were released must keep working.
