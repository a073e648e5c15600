# A GitHub Actions workflow. Copy it to .github/workflows/ in the repository of your manifests.
name: Check manifests

on: pull_request

permissions:
  contents: read

jobs:
  taintdeck:
    # The runner must be able to reach Taintdeck.
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Install Taintdeck
        env:
          # The address of the file that "npm pack" makes, or the git URL of Taintdeck's repository.
          PACKAGE: ${{ vars.TAINTDECK_PACKAGE }}
        run: |
          npm install --prefix "$RUNNER_TEMP/taintdeck" "${PACKAGE:?Set the variable TAINTDECK_PACKAGE}"
          echo "$RUNNER_TEMP/taintdeck/node_modules/.bin" >> "$GITHUB_PATH"
      - name: Check what the manifests introduce
        env:
          TAINTDECK_URL: ${{ vars.TAINTDECK_URL }}
          # A viewer's token is enough. A pull request from a fork gets no secrets, so the check exits with 2 there.
          TAINTDECK_TOKEN: ${{ secrets.TAINTDECK_TOKEN }}
        run: taintdeck check -f manifests -R --clusters env=prod --fail-on error -o github
      # For code scanning, add the permission "security-events: write", end the command above with
      # "-o sarif > taintdeck.sarif", and add this step. Keep --fail-on: code scanning shows an alert
      # in a pull request only if its line is in the diff.
      # - uses: github/codeql-action/upload-sarif@v3
      #   if: ${{ !cancelled() }}
      #   with:
      #     sarif_file: taintdeck.sarif
