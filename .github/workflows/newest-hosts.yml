# Runs the host tests against each host's newest version, so that a change in a host shows on the day that it ships.
name: Newest hosts

on:
  schedule:
    - cron: "23 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  list:
    runs-on: ubuntu-latest
    outputs:
      packages: ${{ steps.list.outputs.packages }}
    steps:
      - uses: actions/checkout@v7
      - id: list
        run: echo "packages=$(jq -c '.dependencies | keys' test-hosts/package.json)" >> "$GITHUB_OUTPUT"

  # One host moves in each job, so a red job names the host that changed.
  test:
    needs: list
    strategy:
      fail-fast: false
      matrix:
        package: ${{ fromJSON(needs.list.outputs.packages) }}
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - name: Pin the newest version
        id: pin
        working-directory: test-hosts
        env:
          PACKAGE: ${{ matrix.package }}
        run: |
          pinned() { jq -r '.dependencies[env.PACKAGE]' package.json; }
          old=$(pinned)
          npm install --save-exact --package-lock-only --ignore-scripts "$PACKAGE@latest"
          new=$(pinned)
          echo "$PACKAGE: pinned $old, newest $new" | tee -a "$GITHUB_STEP_SUMMARY"
          [ "$new" != "$old" ] || exit 0
          # Tests check that each host is the version that its adapter names.
          sed -i "s/testedVersion: \"$old\"/testedVersion: \"$new\"/" ../packages/hosts/src/*/facts.ts
          echo "moved=true" >> "$GITHUB_OUTPUT"
      - if: steps.pin.outputs.moved
        uses: mamba-org/setup-micromamba@v3
      - if: steps.pin.outputs.moved
        run: |
          # A test gives Codex another login shell in a namespace of its own, which Ubuntu forbids by default.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          .ci/install-extras
          npm run test:all -- --project=hosts
