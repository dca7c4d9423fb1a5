# Pushing a tag such as v0.1.0 builds and tests a wheel and a binary for each platform, and
# attaches them to a release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {runner: ubuntu-24.04, name: x86_64-linux}
          - {runner: ubuntu-24.04-arm, name: aarch64-linux}
          - {runner: macos-15, name: aarch64-macos}
    runs-on: ${{ matrix.runner }}
    env:
      NAME: gradeline-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # On Linux this builds in a container with glibc 2.28. The command, and the library that it
      # preloads into programs, then run on any newer one.
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out dist
          manylinux: "2_28"
          rust-toolchain: "1.95"
      - name: Allow the sandbox
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Check
        run: |
          tests/install --wheel dist/*.whl
          unzip -j dist/*.whl '*/scripts/gradeline' -d "$NAME"
          test "$("$NAME/gradeline" --version)" = "gradeline ${GITHUB_REF_NAME#v}"
      - name: Pack
        run: |
          mkdir -p out "$NAME/completions"
          cp LICENSE README.md "$NAME"
          "$NAME/gradeline" completions bash > "$NAME/completions/gradeline.bash"
          "$NAME/gradeline" completions zsh > "$NAME/completions/_gradeline"
          "$NAME/gradeline" completions fish > "$NAME/completions/gradeline.fish"
          tar czf "out/$NAME.tar.gz" "$NAME"
          cp dist/*.whl out
          cd out && shasum -a 256 "$NAME.tar.gz" > "$NAME.tar.gz.sha256"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: out

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
