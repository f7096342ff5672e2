# Save as .github/workflows/codeatlas.yml. Set the variable CODEATLAS_PACKAGE to the tarball or git URL to install.
name: Codeatlas review

on:
  pull_request:
    types: [opened, synchronize, reopened, edited]

concurrency:
  group: codeatlas-${{ github.event.pull_request.number }}
  cancel-in-progress: true

permissions:
  contents: read
  # The upload needs this in a private repository.
  actions: read
  security-events: write

jobs:
  review:
    runs-on: ubuntu-latest
    env:
      # A title and a branch's name are a stranger's text, so they reach the shell only as variables.
      BASE: origin/${{ github.base_ref }}
      GOAL: ${{ github.event.pull_request.title }}
      PACKAGE: ${{ vars.CODEATLAS_PACKAGE }}
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          # Churn and ownership need the history.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install
        # Outside the checkout, the change's own .npmrc has no say.
        working-directory: ${{ runner.temp }}
        # Codeatlas is not on npm, so a bare name would install somebody else's package.
        run: |
          case "$PACKAGE" in
            http*://* | git+*://* | /*) npm install --global --install-links "$PACKAGE" ;;
            *) echo "Set CODEATLAS_PACKAGE to the URL or absolute path of Codeatlas"; exit 2 ;;
          esac
      - name: Review
        # To use a platform's other repositories and decisions:
        # env:
        #   CODEATLAS_REMOTE: ${{ vars.CODEATLAS_REMOTE }}
        #   CODEATLAS_TOKEN: ${{ secrets.CODEATLAS_TOKEN }}
        run: |
          codeatlas review-change "$BASE" --goal="$GOAL" --format sarif > "$RUNNER_TEMP/review.sarif" || [ $? -eq 1 ]
          codeatlas review-change "$BASE" --goal="$GOAL" --format markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Show the results on the changed lines
        if: ${{ !cancelled() }}
        # A private repository needs code scanning for this.
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/review.sarif
          category: codeatlas-review
          ref: refs/pull/${{ github.event.pull_request.number }}/head
          sha: ${{ github.event.pull_request.head.sha }}
