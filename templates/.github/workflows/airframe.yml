name: Airframe

# Never pull_request_target: the checks run the pull request's own code.
on: pull_request

permissions: {}

concurrency:
  group: airframe-${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    env:
      # The folder of requests to validate, and to show each change's effect on.
      REQUESTS: examples/requests
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - id: install
        run: npm ci

      # Every check runs even if an earlier one fails, so that one push shows all findings.
      - name: Check that dist/ is what the products give
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          mkdir -p "$RUNNER_TEMP/evidence"
          npx --no -- airframe synth --check --format json > "$RUNNER_TEMP/evidence/synth.json" ||
            { npx --no -- airframe synth --check --format github; exit 1; }
      - name: Verify every variant
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          npx --no -- airframe verify --format json > "$RUNNER_TEMP/evidence/verify.json" ||
            { npx --no -- airframe verify --format github; exit 1; }
      - name: Validate the requests
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          npx --no -- airframe validate "$REQUESTS" --format json > "$RUNNER_TEMP/evidence/validate.json" ||
            { npx --no -- airframe validate "$REQUESTS" --format github; exit 1; }
      - name: Show what the change does
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          evidence="$RUNNER_TEMP/evidence" status=0
          npx --no -- airframe diff --base "$BASE" --requests "$REQUESTS" --format json > "$evidence/diff.json" || status=$?
          npx --no -- airframe diff --base "$BASE" --requests "$REQUESTS" --format markdown > "$evidence/diff.md" || status=$?
          [ -s "$evidence/diff.md" ] || echo 'Airframe could not compare this change. See the log.' > "$evidence/diff.md"
          cat "$evidence/diff.md" >> "$GITHUB_STEP_SUMMARY"
          exit "$status"
      - name: Record which dist/ the evidence describes
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          evidence="$RUNNER_TEMP/evidence"
          find dist -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum > "$evidence/dist.sha256"
          digest=$(sha256sum < "$evidence/dist.sha256" | cut -d ' ' -f 1)
          printf '{ "commit": "%s", "base": "%s", "dist": "sha256:%s" }\n' "$GITHUB_SHA" "$BASE" "$digest" > "$evidence/subject.json"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        with:
          name: airframe-evidence
          path: ${{ runner.temp }}/evidence
          if-no-files-found: error
          overwrite: true

  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npm run --if-present typecheck
      - run: npm run --if-present lint
      - run: npm run --if-present test

  # The only job that can write, and it runs none of the pull request's code. The token of a fork or of Dependabot
  # cannot comment: there the diff is in the run's summary.
  comment:
    needs: check
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]' }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: airframe-evidence
          path: evidence
      - name: Put the diff on the pull request
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: |
          # A comment holds 65,536 characters.
          { echo '<!-- airframe diff -->'; head -c 60000 evidence/diff.md; } > comment.md
          if [ "$(wc -c < evidence/diff.md)" -gt 60000 ]; then
            printf '\n\nCut short: the whole diff is in the summary of the run.\n' >> comment.md
          fi
          issues="repos/$GITHUB_REPOSITORY/issues"
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- airframe diff -->"))) | .id'
          id=$(gh api --paginate "$issues/$PULL_REQUEST/comments" --jq "$ours" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field body=@comment.md
          else
            gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field body=@comment.md
          fi
