#!/bin/bash
# Gradescope runs this once, as it builds the image.
# shellcheck disable=SC2154
set -eo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=src/bundle/scripts/common.sh
source "$root/source/common.sh"

fail() {
  echo "setup.sh: $*" >&2
  exit 1
}

has() {
  PATH=$search_path command -v -- "$1" >/dev/null
}

glibc=$(getconf GNU_LIBC_VERSION | cut -d. -f2)
((glibc >= 34)) || fail "this image has glibc 2.$glibc; choose Ubuntu 22.04 or newer as the base image"

# Unpacking may have dropped the modes.
chmod +x "${gradeline[0]}"
xargs -0 -r chmod +x -- <executables

for index in "${!programs[@]}"; do
  if ! has "${programs[index]}"; then
    read -ra provided <<<"${providers[index]}"
    packages+=("${provided[@]}")
  fi
done
if ((${#packages[@]} > 0)); then
  has apt-get || fail "this image has no apt-get to install ${packages[*]}; choose Ubuntu"
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends -- "${packages[@]}"
fi
if [[ -e more-setup.sh ]]; then
  bash -e more-setup.sh
fi
for program in "${programs[@]}"; do
  has "$program" || fail "the assignment runs $program; bundle it again with --install or --setup"
done

# Grading an empty folder shows a mistake now, and not at the first submission. Status 3 may pass,
# since images are built under other rules than they run under.
"${gradeline[@]}" --version
mkdir -p empty
status=0
PATH=$search_path "${gradeline[@]}" grade "${arguments[@]}" empty >/dev/null || status=$?
rmdir empty
((status != 2)) || fail "the assignment can't be read here"
