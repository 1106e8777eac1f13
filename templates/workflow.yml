name: Event contracts
on:
  pull_request:
  merge_group:
permissions:
  contents: read
  pull-requests: write
jobs:
  evcompat:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/evcompat@REF
