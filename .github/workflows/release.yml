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
        with:
          persist-credentials: false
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
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build the wheel, and an archive of the same program
        shell: bash
        run: |
          rustup target add "$TARGET"
          # The allocator is written in C.
          if [[ $TARGET == *-musl ]]; then
            sudo apt-get update && sudo apt-get install --yes musl-tools
            export CC=musl-gcc
          fi
          pipx install "$(grep '^maturin==' .ci/requirements.txt | tr -d '\r')"
          # A static program runs with either C library, so its wheel carries both tags.
          tags=(pypi)
          if [[ $TARGET == *-musl ]]; then tags=(manylinux2014 musllinux_1_1); fi
          maturin build --release --target "$TARGET" --out dist --compatibility "${tags[@]}"
          cp "target/$TARGET/release/$PROGRAM" .
          tar -czf "dist/evcompat-$TARGET.tar.gz" "$PROGRAM" LICENSE-APACHE LICENSE-MIT
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist

  pack:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
          path: dist
      - name: Put the programs into npm packages
        run: |
          for archive in dist/*.tar.gz; do
            folder=$(basename "$archive" .tar.gz)
            mkdir "$folder"
            tar -xzf "$archive" -C "$folder"
          done
          npm/pack.py --out dist --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --linux-x64 evcompat-x86_64-unknown-linux-musl/evcompat \
            --linux-arm64 evcompat-aarch64-unknown-linux-musl/evcompat \
            --darwin-x64 evcompat-x86_64-apple-darwin/evcompat \
            --darwin-arm64 evcompat-aarch64-apple-darwin/evcompat \
            --win32-x64 evcompat-x86_64-pc-windows-msvc/evcompat.exe
      - uses: actions/upload-artifact@v7
        with:
          name: npm
          path: dist/*.tgz

  publish:
    needs: [test, pack]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          for asset in evcompat-*; do sha256sum "$asset" >"$asset.sha256"; done
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes evcompat-*

  # Each of these two waits for its trusted publisher and its variable; see "Release" in CONTRIBUTING.md.
  pypi:
    if: vars.PUBLISH_PYPI == 'true'
    needs: publish
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: pipx run uv==0.13.15 publish --trusted-publishing always ./*.whl

  npm:
    if: vars.PUBLISH_NPM == 'true'
    needs: publish
    runs-on: ubuntu-latest
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: npm
      - name: Publish the platforms, then the package that needs them
        run: |
          for package in ./evcompat-[a-z]*.tgz ./evcompat-[0-9]*.tgz; do
            npx --yes npm@11.19.1 publish --access public "$package"
          done
