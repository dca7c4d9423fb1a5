# Pushing a tag such as v0.1.0 publishes one static binary for x86_64 Linux.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    # The library that is preloaded into programs must do with this image's glibc, 2.35.
    runs-on: ubuntu-22.04
    env:
      NAME: gradeline-x86_64-linux
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build
        run: |
          rustup toolchain install 1.95 --profile minimal
          cargo +1.95 rustc --locked --release --package gradeline --bin gradeline -- -C target-feature=+crt-static
      - name: Check
        run: |
          test "$(target/release/gradeline --version)" = "gradeline ${GITHUB_REF_NAME#v}"
          ldd target/release/gradeline | grep 'statically linked'
          tests/install --binary target/release/gradeline
      - name: Pack
        run: |
          mkdir -p "$NAME/completions"
          cp target/release/gradeline LICENSE README.md "$NAME"
          "$NAME/gradeline" completions bash > "$NAME/completions/gradeline.bash"
          "$NAME/gradeline" completions zsh > "$NAME/completions/_gradeline"
          "$NAME/gradeline" completions fish > "$NAME/completions/gradeline.fish"
          tar czf "$NAME.tar.gz" "$NAME"
          sha256sum "$NAME.tar.gz" > "$NAME.tar.gz.sha256"
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes "$NAME.tar.gz" "$NAME.tar.gz.sha256"
