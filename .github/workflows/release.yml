# Releases the version in package.json. The Action's bundle goes in a commit that only the tags point to.
name: Release

on: workflow_dispatch

permissions:
  contents: read

concurrency: release

jobs:
  # Dependencies' code runs here, so this job cannot write.
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: .ci/run
      - run: npm run build:action
      - uses: actions/upload-artifact@v5
        with:
          name: action
          path: dist/action/index.mjs
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v6
        with:
          name: action
          path: dist/action
      - name: Tag the version, and move its major's tag
        id: tag
        run: |
          tag=v$(jq -r .version package.json)
          if [[ ! $tag =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ ]]; then
            echo "::error::The version in package.json must be X.Y.Z, since everyone on its major will get it."
            exit 1
          fi
          if git ls-remote --exit-code --tags origin "$tag"; then
            echo "::error::$tag is already released. Raise the version in package.json."
            exit 1
          fi
          git switch --detach
          git add --force dist/action/index.mjs
          git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --message "Release $tag"
          git push --atomic origin "HEAD:refs/tags/$tag" "+HEAD:refs/tags/${tag%%.*}"
          echo "tag=$tag" >> "$GITHUB_OUTPUT"
      - run: gh release create "$TAG" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ steps.tag.outputs.tag }}
