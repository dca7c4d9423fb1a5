# shellcheck shell=bash disable=SC2034,SC2154
# Shared by setup.sh and run_autograder, which set $root: /autograder, on Gradescope.

# A student's program runs under an unused uid or in a sandbox, and must read nothing here: not the
# tests, the results, or the earlier results in submission_metadata.json.
umask 022
mkdir -p "$root/results"
for name in source results submission submission_metadata.json; do
  [[ ! -e $root/$name ]] || chmod o-rwx "$root/$name"
done
cd "$root/source" || exit
# shellcheck source=/dev/null
source ./settings.sh

# The system's languages come first, because that uid can't reach into root's home.
search_path=/usr/local/bin:/usr/bin:/bin:$PATH

# A gradeline that is not static runs on the C library that it brought along.
gradeline=(./gradeline)
loader=./lib/ld-linux-x86-64.so.2
if [[ -e $loader ]]; then
  gradeline=("$loader" --library-path ./lib ./gradeline)
fi
