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
    steps:
      - uses: actions/checkout@v5
        with:
          # The whole history and its tags, because a cluster can run any of them.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - id: install
        run: npm ci

      # GitHub checks out a merge of the pull request. Its first parent is the base branch as it was merged, which can
      # be newer than the base that the event names. For a team whose requests are in another repository, check that
      # out here too, and add --checkout TEAM=DIR.
      - name: Check the pull request
        run: |
          evidence="$RUNNER_TEMP/evidence" status=0
          mkdir -p "$evidence"
          npx --no -- airframe check --base "$(git rev-parse HEAD^1)" --format github --output "$evidence" || status=$?
          for report in comment.md summary.md; do
            [ -s "$evidence/$report" ] || echo 'Airframe could not check this change. See the log.' > "$evidence/$report"
          done
          cat "$evidence/summary.md" >> "$GITHUB_STEP_SUMMARY"
          exit "$status"
      - name: Record which dist/ the evidence describes
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: |
          evidence="$RUNNER_TEMP/evidence"
          find dist -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum > "$evidence/dist.sha256"
          digest=$(sha256sum < "$evidence/dist.sha256" | cut -d ' ' -f 1)
          printf '{ "commit": "%s", "base": "%s", "dist": "sha256:%s" }\n' "$GITHUB_SHA" "$(git rev-parse HEAD^1)" "$digest" > "$evidence/subject.json"
      - uses: actions/upload-artifact@v6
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
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - run: npm run --if-present typecheck
      - run: npm run --if-present lint
      - run: npm run --if-present test

  # The only job that can write, and it runs none of the pull request's code. The token of a fork or of Dependabot
  # cannot comment: there the report is in the run's summary.
  comment:
    needs: check
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]' }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: airframe-evidence
          path: evidence
      - name: Put the report on the pull request
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
        run: |
          # A comment holds 65,536 characters. Airframe writes at most 60,000 bytes, but the pull request's code made this file.
          { echo '<!-- airframe diff -->'; head -c 60000 evidence/comment.md; } > comment.md
          issues="repos/$GITHUB_REPOSITORY/issues"
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- airframe diff -->"))) | .id'
          id=$(gh api --paginate "$issues/$PULL_REQUEST/comments" --jq "$ours" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field body=@comment.md
          else
            gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field body=@comment.md
          fi
