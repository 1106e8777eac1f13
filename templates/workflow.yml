name: Event contracts
on:
  pull_request:
  merge_group:
permissions: {}
jobs:
  evcompat:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: OWNER/evcompat@REF
