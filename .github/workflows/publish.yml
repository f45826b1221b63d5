# Publishes hostpack and create-hostpack at the version on main. To move it, add a changeset, run `npm run bump` and commit.
# A real run needs this workflow as each package's trusted publisher on npm, and `repository` in both package.json files.
name: Publish

on:
  workflow_dispatch:
    inputs:
      dry-run:
        description: Do everything but publish and tag
        type: boolean
        default: true

concurrency: publish

permissions:
  contents: read

jobs:
  pack:
    if: inputs.dry-run || github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    timeout-minutes: 50
    steps:
      - uses: actions/checkout@v7
      - uses: pnpm/setup@v2
        with:
          install: false
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v3
      # A test gives Codex another login shell in a namespace of its own, which Ubuntu forbids by default.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # Builds both packages, and runs publint on them among the tests.
      - run: .ci/run
      - run: pnpm --filter ./packages/hostpack --filter ./packages/create-hostpack pack --pack-destination "$PWD/packed"
      - uses: actions/upload-artifact@v7
        with:
          name: packed
          path: packed

  # A job of its own, so that no dependency's code runs with the right to publish.
  publish:
    needs: pack
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          # Its npm can do trusted publishing.
          node-version: 24
      - uses: actions/download-artifact@v8
        with:
          name: packed
          path: packed
      - name: Publish
        env:
          DRY_RUN: ${{ inputs.dry-run }}
        run: |
          for tarball in ./packed/*.tgz; do
            npm publish "$tarball" --access public --dry-run="$DRY_RUN"
          done
      - name: Tag
        if: ${{ !inputs.dry-run }}
        run: |
          tag="v$(node -p 'require("./package.json").version')"
          git tag "$tag"
          git push origin "$tag"
