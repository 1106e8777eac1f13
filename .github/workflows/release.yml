name: Release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: The tag is the crate's version
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: .ci/run

  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl, program: evcompat }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, program: evcompat }
          - { os: macos-latest, target: x86_64-apple-darwin, program: evcompat }
          - { os: macos-latest, target: aarch64-apple-darwin, program: evcompat }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, program: evcompat.exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: ${{ matrix.program }}
      CARGO_PROFILE_RELEASE_STRIP: "true"
    steps:
      - uses: actions/checkout@v5
      - shell: bash
        run: |
          rustup target add "$TARGET"
          cargo build --release --locked --target "$TARGET"
          cp "target/$TARGET/release/$PROGRAM" .
          tar -czf "evcompat-$TARGET.tar.gz" "$PROGRAM" LICENSE-APACHE LICENSE-MIT
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: evcompat-*.tar.gz

  publish:
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          for archive in *.tar.gz; do sha256sum "$archive" >"$archive.sha256"; done
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes evcompat-*
